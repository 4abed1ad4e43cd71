import { fileURLToPath } from 'node:url';
import { findProgram } from '../../test/support/find-program.js';
import { freePort } from '../../test/support/free-port.js';
import { ADMIN_KEY } from '../harness/rig.js';
import { newFolder, removeFolder, startProgram } from '../harness/servers.js';
import { startArauto } from './arauto.js';

async function startPlain(file, roles, rig, { withRedis = false } = {}) {
  const [folder, port, redisPort] = [newFolder(), await freePort(), await freePort()];
  const origins = Object.fromEntries(rig.tenants.map((id, index) => [id, rig.origins[index]]));
  const env = { ...rig.env, BENCH: JSON.stringify({ port, key: ADMIN_KEY, origins, redisPort }) };
  const programs = [];
  if (withRedis) {
    const settings = [
      '--bind',
      '127.0.0.1',
      '--port',
      redisPort,
      '--dir',
      folder,
      '--save',
      '',
      '--appendonly',
      'yes',
      '--appendfsync',
      'always',
    ];
    programs.push(await startProgram([findProgram('redis-server'), ...settings], { folder, port: redisPort }));
  }
  for (const role of roles) {
    const command = [process.execPath, fileURLToPath(new URL(file, import.meta.url)), role];
    programs.push(await startProgram(command, { folder, env, port: role === 'worker' ? undefined : port }));
  }
  async function stop() {
    for (const program of programs.toReversed()) await program.stop();
    removeFolder(folder);
  }
  return { url: `http://127.0.0.1:${port}`, stop };
}

/** The `bin/arauto.js` of another build, to measure a change against. */
const { BENCH_BASELINE } = process.env;
const baselines = BENCH_BASELINE && {
  'baseline-sqlite': {
    title: 'Baseline, SQLite',
    start: (rig, config) => startArauto('sqlite', rig, config, BENCH_BASELINE),
  },
  'baseline-postgres': {
    title: 'Baseline, PostgreSQL',
    start: (rig, config) => startArauto('postgres', rig, config, BENCH_BASELINE),
    needs: 'initdb',
  },
};

export const CONTENDERS = {
  sqlite: { title: 'Arauto, SQLite', start: (rig, config) => startArauto('sqlite', rig, config) },
  postgres: {
    title: 'Arauto, PostgreSQL',
    start: (rig, config) => startArauto('postgres', rig, config),
    needs: 'initdb',
  },
  bullmq: {
    title: 'BullMQ, Redis',
    start: (rig) =>
      startPlain('./bullmq.js', (process.env.BULLMQ_ROLES ?? 'worker,api').split(','), rig, { withRedis: true }),
    needs: 'redis-server',
  },
  relay: { title: 'Relay, no storage', start: (rig) => startPlain('./relay.js', ['all'], rig) },
  ...baselines,
};

/** Runs `measure` against a newly started contender. */
export async function withContender(name, rig, measure, config) {
  const contender = await CONTENDERS[name].start(rig, config);
  return measure(contender).finally(contender.stop);
}
