import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { wholeNumber } from '#dist/cli/options.js';
import { Load } from '../test/support/load.js';
import { startPostgres } from '../test/support/postgres-server.js';
import { SCENARIOS, TIMEOUT_SECONDS } from './scenarios.js';

const DRAIN_MS = 120_000;
const CONFIG = { brands: { moonip: { timeoutSeconds: TIMEOUT_SECONDS } } };
const NAMES = Object.keys(SCENARIOS);

const { only, kills } = new Command('npm run chaos --')
  .description('Breaks real servers under load, and counts what reached the receiver.')
  .addOption(new Option('--only <scenarios...>', 'the scenarios to run').choices(NAMES).default(NAMES, 'all'))
  .option('--kills <count>', 'kill -9s on each database, and half as many of relays', wholeNumber(1, 100_000), 100)
  .parse()
  .opts();

const cleanups = [];
const atEnd = (cleanup) => cleanups.unshift(cleanup);
async function cleanUp() {
  for (const cleanup of cleanups.splice(0)) await cleanup();
}

async function play({ database, run }) {
  const folder = mkdtempSync(join(tmpdir(), 'arauto-chaos-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  const config = join(folder, 'config.json');
  writeFileSync(config, JSON.stringify(CONFIG));
  const postgres = database === 'postgres' ? await startPostgres() : undefined;
  if (postgres) atEnd(postgres.stop);
  const location = postgres ? { databaseUrl: postgres.url } : { dataDir: join(folder, 'data') };
  const key = randomBytes(32).toString('hex');
  const load = new Load({ adminKey: key, encryptionKey: key });
  atEnd(() => load.close());
  const spawn = (args = [], at = location) => load.spawn(at, ['--config', config, ...args]);

  const server = await run({ load, spawn, location, postgres, kills, adminKey: key, atEnd });
  const drained = await load.drain(server.url, DRAIN_MS);
  const tally = load.tally();
  const problem =
    (tally.lost > 0 && 'events were lost') ||
    (!drained && 'the queue did not empty') ||
    (load.answers[500] > 0 && 'reports got 500');
  return { counts: [...Object.values(tally), load.answers[503] ?? 0], problem };
}

const printRow = (name, cells, note = '') =>
  console.log(name.padEnd(18) + cells.map((cell) => String(cell).padStart(14)).join('') + note);

// PostgreSQL runs detached, so a Ctrl-C would leave it behind.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => cleanUp().finally(() => process.exit(1)));

printRow('scenario', ['acknowledged', 'delivered', 'duplicated', 'lost', 'got 503', 'seconds']);
for (const name of only) {
  const began = performance.now();
  const { counts = [], problem } = await play(SCENARIOS[name])
    .catch((error) => ({ problem: error.message }))
    .finally(cleanUp);
  const seconds = Math.round((performance.now() - began) / 1000);
  printRow(name, counts.length > 0 ? [...counts, seconds] : [], problem ? `  FAILED: ${problem}` : '');
  if (problem) process.exitCode = 1;
}
