import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { wholeNumber } from '#dist/cli/options.js';
import { Load, until } from '../test/support/load.js';
import { startPostgres } from '../test/support/postgres-server.js';
import { SCENARIOS, TIMEOUT_SECONDS } from './scenarios.js';

const DRAIN_MS = 120_000;
const MATCHING_MS = 10_000;
const EXPECTED_ANSWERS = ['200', '202', '503', 'broken'];
const CONFIG = { brands: { moonip: { timeoutSeconds: TIMEOUT_SECONDS } } };
const NAMES = Object.keys(SCENARIOS);

const { only, kills, jobs } = new Command('npm run chaos --')
  .description('Breaks real servers under load, and counts what reached the receiver.')
  .addOption(new Option('--only <scenarios...>', 'the scenarios to run').choices(NAMES).default(NAMES, 'all'))
  .option('--kills <count>', 'kill -9s on each database, and half as many of relays', wholeNumber(1, 100_000), 100)
  .option('--jobs <count>', 'how many scenarios run side by side', wholeNumber(1, NAMES.length), 3)
  .parse()
  .opts();

/** For each scenario that has begun, what has to be stopped or removed, newest first. */
const cleanups = new Map();
async function cleanUp(ofScenario) {
  for (const cleanup of ofScenario.splice(0)) await cleanup();
}

async function play({ database, run }, atEnd) {
  const folder = mkdtempSync(join(tmpdir(), 'arauto-chaos-'));
  atEnd(() => rmSync(folder, { recursive: true, force: true }));
  const config = join(folder, 'config.json');
  writeFileSync(config, JSON.stringify(CONFIG));
  const postgres = database === 'postgres' ? await startPostgres() : undefined;
  if (postgres) atEnd(postgres.stop);
  const location = postgres ? { databaseUrl: postgres.url } : { dataDir: join(folder, 'data') };
  const key = randomBytes(32).toString('hex');
  const load = new Load({ adminKey: key, encryptionKey: key, withCallbacks: true });
  atEnd(() => load.close());
  const spawn = (args = [], at = location) => load.spawn(at, ['--config', config, ...args]);

  const server = await run({ load, spawn, location, postgres, kills, adminKey: key, atEnd });
  const drained = await load.drain(server.url, DRAIN_MS);
  // A Pix that raced its charge's report is matched by a job, a moment later.
  if (drained) await until(() => load.tally().lost === 0, MATCHING_MS);
  const { acknowledged, delivered, duplicated, lost: lostEvents } = load.tally();
  const lost = lostEvents + (await load.countLostPix(server.url));
  const refusal = Object.keys(load.answers).find((status) => !EXPECTED_ANSWERS.includes(status));
  const problem =
    (lost > 0 && 'events or Pix were lost') ||
    (!drained && 'the queue did not empty') ||
    (refusal && `reports or callbacks got ${refusal}`);
  const counts = [acknowledged, load.acknowledgedPix.size, delivered, duplicated, lost, load.answers[503] ?? 0];
  return { counts, problem };
}

const printRow = (name, cells, note = '') =>
  console.log(name.padEnd(18) + cells.map((cell) => String(cell).padStart(13)).join('') + note);

async function playAndPrint(name) {
  const began = performance.now();
  const own = cleanups.set(name, []).get(name);
  const { counts = [], problem } = await play(SCENARIOS[name], (cleanup) => own.unshift(cleanup))
    .catch((error) => ({ problem: error.message }))
    .finally(() => cleanUp(own));
  const seconds = Math.round((performance.now() - began) / 1000);
  printRow(name, counts.length > 0 ? [...counts, seconds] : [], problem ? `  FAILED: ${problem}` : '');
  if (problem) process.exitCode = 1;
}

const waiting = [...new Set(only)];

// PostgreSQL runs detached, so a Ctrl-C would leave it behind.
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    waiting.length = 0;
    Promise.allSettled([...cleanups.values()].map(cleanUp)).then(() => process.exit(1));
  });
}

printRow('scenario', ['acknowledged', 'callbacks', 'delivered', 'duplicated', 'lost', 'got 503', 'seconds']);
await Promise.all(
  Array.from({ length: jobs }, async () => {
    while (waiting.length > 0) await playAndPrint(waiting.shift());
  }),
);
