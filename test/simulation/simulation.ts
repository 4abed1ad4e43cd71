import { afterAll, beforeAll } from 'vitest';
import { createConfig } from '#dist/config/config.js';
import { Keyring } from '#dist/core/keyring.js';
import { migrate } from '#dist/store/migrations/migrate.js';
import { openDriver } from '#dist/store/store.js';
import { ENCRYPTION_KEY, newLocation, removeLocation } from '../support/arauto.js';
import { tablesOf } from '../support/tables.js';
import { openMemoryDriver } from './memory-driver.js';
import { CONFIG } from './merchants.js';
import { randomOf, seedPlatform } from './random.js';
import { World } from './world.js';

const SHOWN_ENTRIES = Number(process.env.STORY ?? 30);

/** Each store's number of servers for a seed. */
const SERVER_COUNTS = { memory: (seed) => 1 + (seed % 2), sqlite: () => 1, postgres: () => 2 };

async function empty(driver, tables) {
  const connection = await driver.begin();
  await connection.script(tables.map((table) => `DELETE FROM ${table};`).join(' '));
  await connection.commit();
}

const lineOf = ([time, kind, ...details]) =>
  `${new Date(time).toISOString().slice(14, 23)} ${kind} ${JSON.stringify(details).slice(1, -1)}`;

/**
 * Gives a suite `simulate(seed, falsify?)`, which throws if an invariant breaks, and otherwise gives the World.
 * On the store `memory` a seed fixes the whole run. On `sqlite` and `postgres` it fixes the calls and the faults, but
 * not the order in which threads and sockets answer, so a failure can take a few runs to come again.
 */
export function useSimulation(store) {
  const shared = {};
  beforeAll(async () => {
    shared.config = await createConfig(CONFIG);
    shared.location = store === 'memory' ? undefined : await newLocation(store);
    shared.driver = shared.location ? await openDriver(shared.location) : openMemoryDriver();
    await migrate(shared.driver, { keyring: new Keyring([ENCRYPTION_KEY]), now: 0 });
    shared.tables = (await tablesOf(shared.driver)).filter((table) => table !== 'migrations');
    await empty(shared.driver, shared.tables);
  });
  afterAll(async () => {
    await shared.driver.close();
    if (shared.location) await removeLocation(shared.location);
  });
  return async (seed, falsify = undefined) => {
    const world = new World({ ...shared, seed, falsify, serverCount: SERVER_COUNTS[store](seed) });
    const restorePlatform = store === 'memory' ? seedPlatform(randomOf(seed, 'platform'), world.clock) : undefined;
    try {
      await world.run();
      return world;
    } catch (error) {
      const again = `SEEDS=${seed} npm run simulate -- -t ${store}`;
      const story = world.story.slice(-SHOWN_ENTRIES).map(lineOf).join('\n');
      throw new Error(`Seed ${seed} failed: ${error.message}\nRun it again: ${again}\n${story}`, { cause: error });
    } finally {
      await world.close().finally(restorePlatform);
      await empty(shared.driver, shared.tables);
    }
  };
}
