// What a Node team would build instead. Its API and its worker can run in one process or in two.
import { Queue, Worker } from 'bullmq';
import { post, redisPort, serveReports } from './plain.js';

const role = process.argv[2];
const connection = { host: '127.0.0.1', port: redisPort, enableAutoPipelining: process.env.BULLMQ_PIPELINING === '1' };

if (role !== 'api') {
  const concurrency = Number(process.env.BULLMQ_CONCURRENCY ?? 100);
  await new Worker('deliveries', ({ data }) => post(data), { connection, concurrency }).waitUntilReady();
}
if (role !== 'worker') {
  // A finished job is dropped at once, which is faster than keeping the history that Arauto keeps.
  const defaultJobOptions = { attempts: 15, backoff: { type: 'exponential', delay: 2000 }, removeOnComplete: true };
  const queue = new Queue('deliveries', { connection, defaultJobOptions });
  await serveReports((deliveries) => {
    const jobs = deliveries.map((data) => ({ name: 'deliver', data, opts: { jobId: data.eventId } }));
    return jobs.length === 1 ? queue.add(jobs[0].name, jobs[0].data, jobs[0].opts) : queue.addBulk(jobs);
  });
}
