import { setTimeout as sleep } from 'node:timers/promises';
import { CONTENDERS, withContender } from '../contenders/index.js';
import { busySeconds, peakMemoryMb } from '../harness/servers.js';

export const SINGLE = 'Deliveries a second, 1 report a request';
export const COLD = 'Deliveries a second, a new TLS connection for each';

/** Every contender in turn, round after round, each time newly started. */
const inRounds =
  (measure, rigOf = (rig) => rig) =>
  async ({ contenders, rounds, sized, record, ...run }) => {
    const rig = await rigOf(run.rig);
    for (let round = 0; round < rounds; round++) {
      for (const name of contenders) {
        const note = (title, value) => record(title, name, value);
        await withContender(name, rig, (contender) => measure({ rig, sized, note }, contender));
      }
    }
  };

/** The provider pays charges that have been reported, with one Pix in each callback. */
async function callbacksPerSecond(rig, arauto, count) {
  const first = rig.take(count);
  await rig.send(arauto, { first, count, perRequest: 100, type: 'charge.created' });
  const { url } = await arauto.call('POST', '/admin/v1/providers', { name: 'Provider' });
  return (await rig.deliver(arauto, { first, count, callbackPath: `${new URL(url).pathname}/pix` })).perSecond;
}

export const race = inRounds(async ({ rig, sized, note }, contender) => {
  await rig.deliver(contender, { count: sized(8000) });
  const [count, busyBefore] = [sized(20_000), busySeconds()];
  note(SINGLE, (await rig.deliver(contender, { count })).perSecond);
  note('Processor seconds for 1,000 of them, whole machine', ((busySeconds() - busyBefore) * 1000) / count);
  if (contender.pid) note('Peak memory of the server, MB', peakMemoryMb(contender.pid()));
});

/** All contenders run at once and take turns at short bursts, so that a change in the machine's speed meets them alike. */
export async function bursts({ rig, contenders, sized, record }) {
  const [turns, count] = [20, sized(2000)];
  const running = [];
  try {
    for (const name of contenders) running.push({ name, contender: await CONTENDERS[name].start(rig), seconds: 0 });
    for (const { contender } of running) await rig.deliver(contender, { count: sized(8000) });
    for (let turn = 0; turn < turns; turn++) {
      for (const each of running) {
        // Lets the one before record its last outcomes.
        await sleep(150);
        each.seconds += count / (await rig.deliver(each.contender, { count })).perSecond;
      }
    }
    for (const { name, seconds } of running)
      record('Deliveries a second, in alternating bursts', name, (turns * count) / seconds);
  } finally {
    for (const { contender } of running) await contender.stop();
  }
}

export const shapes = inRounds(async ({ rig, sized, note }, contender) => {
  await rig.deliver(contender, { count: sized(8000) });
  const steady = await rig.deliver(contender, { count: sized(5000), perSecond: 1000 });
  note('p50 from report to receipt at 1,000 a second, ms', steady.p50);
  note('p99 from report to receipt at 1,000 a second, ms', steady.p99);
  const batched = await rig.deliver(contender, { count: sized(15_000), perRequest: 100 });
  note('Deliveries a second, 100 reports a request', batched.perSecond);
});

export const callbacks = inRounds(async ({ rig, sized, note }, contender) => {
  if (!contender.call) return;
  await callbacksPerSecond(rig, contender, sized(3000));
  await rig.deliver(contender, { count: sized(3000) });
  const reports = await rig.deliver(contender, { count: sized(8000) });
  const perSecond = await callbacksPerSecond(rig, contender, sized(8000));
  note('Pix callbacks a second, 1 a request', perSecond);
  note('Pix callbacks ÷ reports', perSecond / reports.perSecond);
});

export const https = inRounds(
  async ({ rig, sized, note }, contender) => {
    await rig.deliver(contender, { count: sized(6000) });
    note(
      'Deliveries a second over HTTPS, kept alive',
      (await rig.deliver(contender, { count: sized(10_000) })).perSecond,
    );
  },
  (rig) => rig.overHttps(100),
);

/** Small shops get a payment now and then, long after their last connection has closed. Each has been called once before. */
export const cold = inRounds(
  async ({ rig, sized, note }, contender) => {
    await rig.deliver(contender, { count: 1000 });
    note(COLD, (await rig.deliver(contender, { count: sized(2000) })).perSecond);
  },
  (rig) => rig.overHttps(1000, { closes: true }),
);
