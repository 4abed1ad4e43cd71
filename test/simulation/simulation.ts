import assert from 'node:assert/strict';
import { afterAll, beforeAll } from 'vitest';
import { openDriver } from '../../src/store/store.js';
import { newLocation, removeLocation } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { tablesOf } from '../support/tables.js';
import { Activity } from './activity.js';
import { Calls } from './calls.js';
import { FaultyServer } from './faulty-server.js';
import { checkAlways, checkAtEnd, readTruth } from './invariants.js';
import { CONFIG, EVENT_NAMES, TENANTS } from './merchants.js';
import { randomOf } from './random.js';
import { SimulatedReceiver } from './receiver.js';

const STEPS = 40;
const CALLS = { report: 10, callback: 3, addEndpoint: 2, changeEndpoint: 4, replay: 2, replayAll: 1, setStatus: 1 };
const FAULTS = { none: 10, mood: 5, release: 4, storeErrors: 4, pause: 3, crash: 1 };
/** The last two pass a timeout and a lease. */
const WAITS_MS = [0, 0, 600, 1000, 3000, 11_000, 26_000];
const MAX_DRAINING_STEPS = 10;

/**
 * Real servers, a real database and real sockets, on a clock that only the simulation moves. A seed fixes the calls and
 * the faults, but not the order in which threads and sockets answer: a failure can take a few runs to come again.
 */
class World {
  clock = new TestClock(Date.UTC(2026, 0, 1));
  config = CONFIG;
  activity = new Activity(() => {
    for (const server of this.servers) server.hurry();
  });
  receiver = new SimulatedReceiver();
  servers = [];
  violations = [];
  trace = [];
  /** How often each kind of thing happened. */
  tally = {};
  #lives = [];

  constructor(driver, seed, rewrite) {
    Object.assign(this, { driver, rewrite, plan: randomOf(seed, 'plan'), faults: randomOf(seed, 'faults') });
    this.calls = new Calls(this, randomOf(seed, 'calls'));
  }

  note(kind, details = '') {
    this.tally[kind] = (this.tally[kind] ?? 0) + 1;
    this.trace.push(`${new Date(this.clock.now()).toISOString().slice(14, 23)} ${kind} ${details}`);
  }

  async run() {
    await this.receiver.start(this);
    await this.#startServers();
    await this.calls.setUp();
    await this.#check();
    for (let step = 0; step < STEPS; step++) await this.#step();
    await this.#recover();
    await checkAtEnd(this);
  }

  async close() {
    for (const server of this.#lives) server.crash();
    this.receiver.close();
    await Promise.all(this.#lives.map(({ stopped }) => stopped));
    await this.activity.settled();
  }

  async #startServers() {
    for (let at = 0; at < (this.driver.engine === 'postgres' ? 2 : 1); at++) {
      if (this.servers[at]?.crashed === false) continue;
      if (this.servers[at]) this.note('restart');
      this.servers[at] = await FaultyServer.start(this);
      this.#lives.push(this.servers[at]);
    }
  }

  async #step() {
    const { pick, weighted, below, chance } = this.plan;
    const [fault, server, waitMs] = [weighted(FAULTS), pick(this.servers), pick(WAITS_MS)];
    this.note(`fault: ${fault}`, `server ${this.servers.indexOf(server)}`);
    if (fault === 'mood') this.receiver.mood = pick(SimulatedReceiver.MOODS);
    if (fault === 'storeErrors') server.errorRate = pick([0, 0, 0.03, 0.15]);
    if (fault === 'crash') server.callsToLive = below(25);
    // Time passes while the calls run, too, so that they meet retries, expiries and each other.
    if (chance(0.3)) this.clock.advance(2500);
    await Promise.all(Array.from({ length: 1 + below(3) }, () => this.calls[weighted(CALLS)]()));
    if (fault === 'pause') server.pause();
    if (fault === 'pause' || fault === 'release') this.receiver.release();
    await this.#pass(waitMs);
    if (chance(0.5)) for (const each of this.servers) each.resume();
    await this.activity.settled();
    await this.#startServers();
    await this.#check();
  }

  async #pass(ms) {
    await this.activity.settled();
    this.clock.advance(ms);
    await this.activity.settled();
  }

  async #check() {
    await this.activity.settled();
    this.seen = await readTruth(this.driver.reader);
    checkAlways(this);
  }

  async #drain() {
    for (let step = 0; step < MAX_DRAINING_STEPS; step++) {
      await this.#pass(61_000);
      await this.#check();
      if (this.seen.deliveries.every(({ dueAt }) => dueAt === null)) return;
    }
    assert.fail(`The backlog does not drain: ${JSON.stringify(this.seen.deliveries.find(({ dueAt }) => dueAt))}`);
  }

  /** The faults stop. Then each merchant gets an endpoint for everything, and replays what was cancelled. */
  async #recover() {
    for (const server of this.servers) Object.assign(server, { errorRate: 0, callsToLive: Infinity }).resume();
    this.receiver.mood = 'healthy';
    this.receiver.release();
    await this.#startServers();
    for (const tenant of Object.keys(TENANTS)) await this.calls.setStatus(tenant, 'ACTIVE');
    await this.#drain();
    for (const tenant of Object.keys(TENANTS)) {
      await this.calls.addEndpoint(tenant, 'all', EVENT_NAMES);
      let cursor: string;
      do cursor = (await this.calls.replayAll(tenant, cursor)).nextCursor;
      while (cursor);
    }
    await this.#drain();
  }
}

async function empty(driver) {
  const tables = (await tablesOf(driver)).filter((table) => table !== 'migrations');
  const connection = await driver.begin();
  await connection.script(tables.map((table) => `DELETE FROM ${table};`).join(' '));
  await connection.commit();
}

/**
 * Gives a suite `simulate(seed)`, which throws if an invariant breaks, and otherwise tells what happened how often.
 * `rewrite(sql, rows, result)` may falsify what a transaction reads.
 */
export function useSimulation(database) {
  const shared = {};
  beforeAll(async () => {
    shared.location = await newLocation(database);
    shared.driver = await openDriver(shared.location);
  });
  afterAll(async () => {
    await shared.driver.close();
    await removeLocation(shared.location);
  });
  return async (seed, rewrite = (_sql, _rows, result) => result) => {
    const world = new World(shared.driver, seed, rewrite);
    try {
      await world.run();
      return world.tally;
    } catch (error) {
      const again = `SEEDS=${seed} npm run simulate -- -t ${database}`;
      const message = `Seed ${seed} failed: ${error.message}\nRun it again: ${again}\n${world.trace.slice(-40).join('\n')}`;
      throw new Error(message, { cause: error });
    } finally {
      await world.close();
      await empty(shared.driver);
    }
  };
}
