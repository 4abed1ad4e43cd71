import assert from 'node:assert/strict';
import { TestClock } from '../support/clock.js';
import { Calls } from './calls.js';
import { FaultyServer } from './faulty-server.js';
import { checkAlways, checkAtEnd } from './invariants.js';
import { EVENT_NAMES, TENANTS } from './merchants.js';
import { checkMoney, checkMoneyAtEnd } from './money.js';
import { Payments } from './payments.js';
import { randomOf } from './random.js';
import { SimulatedReceiver } from './receiver.js';
import { Scheduler } from './scheduler.js';
import { readTruth } from './truth.js';

const STEPS = 16;
const PAYMENT_CALLS = { report: 10, callback: 8, decide: 4, oddCallback: 1 };
const OTHER_CALLS = {
  addEndpoint: 2,
  changeEndpoint: 4,
  pauseEndpoint: 2,
  changeTenant: 1,
  replay: 2,
  replayPage: 1,
  startReplayJob: 2,
  erase: 1,
};
const FAULTS = { none: 4, mood: 6, release: 4, storeErrors: 4, pause: 3, crash: 1 };
/** The last two pass a timeout and a lease. */
const WAITS_MS = [0, 0, 600, 1000, 3000, 11_000, 26_000];
const MAX_DRAINING_STEPS = 10;

/** One seed's run: real servers on one database, with their callers and receivers, on a clock that only it moves. */
export class World {
  clock = new TestClock(Date.UTC(2026, 0, 1));
  receiver = new SimulatedReceiver(this);
  servers = [];
  violations = [];
  /** Each call, answer, request and fault, as `[time, kind, ...details]`. */
  story = [];
  /** The story, with each query's result and each write in between. */
  trace = [];
  /** How often each kind of thing happened. */
  tally = {};
  /** The deliveries that may have left the queue at some time, as `tenant key`. */
  dequeued = new Set();
  #lives = [];

  /** `falsify(statement, inputs, rows)` gives what a transaction is to read in place of `rows`. */
  constructor({ driver, config, seed, serverCount, falsify = (_statement, _inputs, rows) => rows }) {
    Object.assign(this, { driver, config, serverCount, falsify });
    // A server on SQLite takes back all leases when it starts, since it knows that it is alone.
    this.engine = serverCount > 1 ? 'postgres' : driver.engine;
    this.plan = randomOf(seed, 'plan');
    this.faults = randomOf(seed, 'faults');
    this.scheduler = new Scheduler(randomOf(seed, 'turns'));
    this.calls = new Calls(this, randomOf(seed, 'calls'));
    this.payments = new Payments(this, randomOf(seed, 'payments'));
  }

  note(kind, ...details) {
    const entry = [this.clock.now(), kind, ...details];
    this.tally[kind] = (this.tally[kind] ?? 0) + 1;
    this.story.push(entry);
    this.trace.push(entry);
  }

  noteQuery(server, moment, rows) {
    this.trace.push([server, moment, rows]);
  }

  noteWrite(server, { sqlite: { text } }, rows) {
    this.trace.push([server, text, rows]);
    if (text.startsWith('delete from "queue"'))
      for (const { tenant, delivery } of rows) this.dequeued.add(`${tenant} ${delivery}`);
  }

  /** Calls a route on some server, and gives the body of a success. A refusal is an answer too, but a 500 is a bug. */
  async call(route, request) {
    const server = this.faults.pick(this.servers.filter(({ paused, crashed }) => !paused && !crashed));
    if (!server) return undefined;
    const { status, body } = await server.call(route, request);
    this.note(`${route} ${status}`, server.name, request, body);
    return status < 300 && !server.crashed ? body : undefined;
  }

  async run() {
    await this.#startServers();
    await this.calls.setUp();
    await this.payments.setUp();
    await this.#check();
    for (let step = 0; step < STEPS; step++) await this.#step();
    await this.#recover();
    await checkAtEnd(this);
    checkMoneyAtEnd(this);
  }

  async close() {
    for (const server of this.#lives) server.crash();
    await Promise.all(this.#lives.map(({ stopped }) => stopped));
    await this.scheduler.settled(() => {});
  }

  async #startServers() {
    for (let at = 0; at < this.serverCount; at++) {
      if (this.servers[at]?.crashed === false) continue;
      const server = new FaultyServer(this, `server ${this.#lives.length}`);
      this.note(this.servers[at] ? 'restart' : 'start', server.name);
      this.#lives.push(server);
      await server.start();
      this.servers[at] = server;
    }
  }

  async #step() {
    const { pick, weighted, below, chance } = this.plan;
    const [fault, server, waitMs] = [weighted(FAULTS), pick(this.servers), pick(WAITS_MS)];
    this.note(`fault: ${fault}`, server.name);
    if (fault === 'mood') this.receiver.mood = pick(SimulatedReceiver.MOODS);
    if (fault === 'storeErrors') server.errorRate = pick([0, 0.01, 0.03, 0.15]);
    if (fault === 'crash') server.callsToLive = below(40);
    // Time passes while the calls run, too, so that they meet retries, expiries and each other.
    if (chance(0.3)) this.clock.advance(2500);
    const someCall = () =>
      chance(0.65) ? this.payments[weighted(PAYMENT_CALLS)]() : this.calls[weighted(OTHER_CALLS)]();
    const answers = await Promise.allSettled(Array.from({ length: 1 + below(5) }, someCall));
    for (const answer of answers) if (answer.status === 'rejected') throw answer.reason;
    if (fault === 'pause') server.pause();
    if (fault === 'pause' || fault === 'release') this.receiver.release();
    await this.#pass(waitMs);
    if (chance(0.5)) for (const each of this.servers) each.resume();
    await this.#settled();
    await this.#startServers();
    await this.#check();
  }

  #settled() {
    return this.scheduler.settled(() => {
      for (const server of this.servers) server.hurry();
    });
  }

  async #pass(ms) {
    await this.#settled();
    this.clock.advance(ms);
    await this.#settled();
  }

  async #check() {
    await this.#settled();
    this.seen = await readTruth(this.driver.reader);
    checkAlways(this);
    await checkMoney(this);
  }

  async #drain() {
    for (let step = 0; step < MAX_DRAINING_STEPS; step++) {
      await this.#pass(61_000);
      await this.#check();
      if (!this.#unfinished()) return;
    }
    assert.fail(`The backlog does not drain: ${JSON.stringify(this.#unfinished())}`);
  }

  #unfinished() {
    const { deliveries, replayJobs } = this.seen;
    return deliveries.find(({ dueAt }) => dueAt !== null) ?? replayJobs.find(({ status }) => status === 'running');
  }

  /** The faults and pauses stop. Then each merchant gets an endpoint for everything, and all setbacks are replayed. */
  async #recover() {
    const { calls } = this;
    for (const server of this.servers) Object.assign(server, { errorRate: 0, callsToLive: Infinity }).resume();
    this.receiver.mood = 'healthy';
    this.receiver.release();
    await this.#startServers();
    for (const tenant of Object.keys(TENANTS)) await calls.changeTenant(tenant, 'ACTIVE', false);
    for (const endpoint of this.seen.endpoints)
      if (endpoint.options?.includes('"paused":true')) await calls.pauseEndpoint(endpoint, false);
    await this.#drain();
    for (const tenant of Object.keys(TENANTS)) await calls.addEndpoint(tenant, 'all', EVENT_NAMES);
    await calls.startReplayJob('operator');
    await this.#drain();
  }
}
