import { findProgram } from './find-program.js';
import { startPostgres } from './postgres-server.js';

/** One PostgreSQL for all suites, each of which makes databases of its own. No test cuts its power, so it need not sync. */
export default async function setup(project) {
  if (!findProgram('initdb')) return undefined;
  const postgres = await startPostgres({ fsync: 'off' });
  project.provide('postgresUrl', postgres.url);
  return () => postgres.stop();
}
