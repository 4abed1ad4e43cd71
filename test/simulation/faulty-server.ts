import { pino } from 'pino';
import { StoreUnavailable } from '#dist/core/errors.js';
import { ownFault } from '#dist/outbound/failures.js';
import { startServer } from '#dist/server.js';
import { ADMIN_KEY, ENCRYPTION_KEY, resolveNothing } from '../support/arauto.js';
import { apiOf } from './api.js';

const INJECTED = 'An injected fault';
const unavailable = (why) => new StoreUnavailable(new Error(`${INJECTED}: ${why}`));

/**
 * One life of a real server without sockets, whose store can fail and which can be paused or crash. All servers of a
 * run borrow one open driver, because opening a database costs more than a whole seed.
 */
export class FaultyServer {
  crashed = false;
  paused = false;
  /** The last time at which it was paused or met a store error. */
  troubledAt = -Infinity;
  errorRate = 0;
  /** It crashes after this many more calls to the store. */
  callsToLive = Infinity;
  #world;
  #server;
  #hurrying;
  #connections = new Set();
  /** For each request in flight, the function that ends it with an answer. */
  #requests = new Set();
  #deferred = [];
  #listener = (_hints) => {};
  #pause = { from: 0, until: 0 };

  constructor(world, name) {
    this.#world = world;
    this.name = name;
  }

  async start() {
    const { clock, config } = this.#world;
    this.#server = await startServer({
      openDriver: async () => this.#driver(),
      listen: async () => ({ url: 'https://arauto.example', close: async () => {} }),
      clock: { now: () => clock.now(), monotonic: () => clock.monotonic(), after: this.#after },
      config,
      adminKeys: [ADMIN_KEY],
      encryptionKeys: [ENCRYPTION_KEY],
      log: pino({ level: 'error', base: null, timestamp: false }, { write: (line) => this.#judgeLog(line) }),
      role: 'all',
      allowTargets: [],
      resolve: resolveNothing,
    });
    const { context } = this.#server;
    context.sender.send = (post) => this.#send(post);
    this.call = apiOf(context);
    // SQLite's schema needs keys that are unique over all tenants, as those of a single process are.
    if (this.#world.driver.engine === 'sqlite') context.store.keys = this.#world.keySource ??= context.store.keys;
  }

  /** As SIGSTOP does. PostgreSQL ends a transaction that stays idle, so the open ones are lost. */
  pause() {
    if (this.paused || this.crashed) return;
    this.paused = true;
    this.troubledAt = this.#world.clock.now();
    this.#pause = { from: this.troubledAt, until: Infinity };
    this.#dropConnections();
  }

  resume() {
    if (!this.paused) return;
    this.paused = false;
    this.#pause.until = this.#world.clock.now();
    for (const go of this.#deferred.splice(0)) go();
  }

  /** From here on nothing that it does reaches the database or a receiver. */
  crash() {
    if (this.crashed) return;
    this.crashed = true;
    this.#dropConnections();
    this.resume();
    for (const end of this.#requests) end({ failure: ownFault(INJECTED) });
    this.stopped = this.#server?.stop();
  }

  /** The dispatcher gathers outcomes for a moment, unless someone waits for it to be idle. */
  hurry() {
    this.#hurrying ??= this.#server.context.dispatcher.idle().then(() => {
      this.#hurrying = undefined;
    });
  }

  hear(hints) {
    if (!this.paused && !this.crashed) this.#listener(hints);
  }

  #after = (ms, callback) =>
    this.#world.clock.after(ms, () => (this.paused ? this.#deferred.push(callback) : callback()));

  #judgeLog(line) {
    if (!line.includes(INJECTED)) this.#world.violations.push(`${this.name} logged an error of its own: ${line}`);
  }

  /** In place of the sender. The request and its answer each take a turn. */
  #send(post) {
    const { clock, scheduler, receiver } = this.#world;
    if (this.crashed) return Promise.reject(unavailable('crashed'));
    const startedAt = clock.now();
    // What it sends on waking may have been claimed before the pause.
    const claimedAt = startedAt === this.#pause.until ? this.#pause.from : startedAt;
    const send = { ...post, server: this, claimedAt };
    return new Promise((resolve) => {
      const end = (answer) => {
        if (!this.#requests.delete(end)) return;
        cancelTimeout();
        receiver.noteHeard(send, answer);
        resolve({ statusCode: null, body: null, durationMs: clock.now() - startedAt, ...answer });
      };
      const cancelTimeout = this.#after(post.timeoutMs, () => end(receiver.silence));
      this.#requests.add(end);
      void receiver.take(send).then(async (answer) => {
        await scheduler.turn();
        await this.#awake();
        end(answer);
      });
    });
  }

  #dropConnections() {
    for (const connection of this.#connections) void this.#world.scheduler.track(connection.rollback());
    this.#connections.clear();
  }

  async #awake() {
    while (this.paused) await new Promise((resolve) => this.#deferred.push(resolve));
  }

  /** A moment at which other work can come first, and a fault can strike. */
  async #hazard(moment) {
    if (!this.crashed) await this.#world.scheduler.turn();
    if (this.paused) await this.#awake();
    if (this.callsToLive-- === 0) this.crash();
    if (this.crashed) throw unavailable('crashed');
    if (this.errorRate === 0 || !this.#world.faults.chance(this.errorRate)) return;
    this.troubledAt = this.#world.clock.now();
    this.#world.note(`store error ${moment}`, this.name);
    throw unavailable(moment);
  }

  async #call(moment, work, connection) {
    await this.#hazard(moment);
    if (connection && !this.#connections.has(connection)) throw unavailable('the transaction was ended');
    const rows = await this.#world.scheduler.track(work());
    this.#world.noteQuery(this.name, moment, rows);
    if (this.paused) await this.#awake();
    return rows;
  }

  async #begin() {
    const { driver, scheduler, falsify } = this.#world;
    await this.#hazard('at the start');
    const connection = await scheduler.track(driver.begin());
    this.#connections.add(connection);
    if (this.paused || this.crashed) this.#dropConnections();
    // The engine relies on the order of its calls, whether or not it waits between them.
    let tail = Promise.resolve();
    const inOrder = (work) => {
      tail = tail.then(work);
      tail.catch(() => {});
      return tail;
    };
    const read = (work) => inOrder(() => this.#call('in a transaction', work, connection));
    return {
      id: connection.id,
      all: (query) => read(() => connection.all(query)),
      each: async (statement, rows) =>
        rows.length === 0 ? [] : falsify(statement, rows, await read(() => connection.each(statement, rows))),
      write: (statement, rows) => {
        if (rows.length === 0) return;
        this.#world.noteWrite(this.name, statement, rows);
        void inOrder(() => this.#connections.has(connection) && connection.write(statement, rows));
      },
      // The database has been migrated, so the only script is the lock that a migration takes.
      script: async () => {},
      commit: async () => {
        const commit = () => {
          this.#connections.delete(connection);
          return connection.commit().finally(() => connection.rollback());
        };
        await inOrder(() => this.#call('before a commit', commit, connection));
        await this.#hazard('after a commit');
      },
      rollback: async () => {
        if (this.#connections.delete(connection)) await scheduler.track(connection.rollback());
      },
    };
  }

  #driver() {
    const { driver, faults, engine } = this.#world;
    const reader = {
      all: (query) => this.#call('in a read', () => driver.reader.all(query)),
      each: async (statement, rows) =>
        rows.length === 0 ? [] : this.#call('in a read', () => driver.reader.each(statement, rows)),
    };
    return {
      engine,
      isRace: driver.isRace,
      reader,
      quickReader: reader,
      begin: () => this.#begin(),
      listen: (listener) => {
        this.#listener = listener;
      },
      broadcast: (hints) => {
        for (const other of this.#world.servers) if (other !== this && faults.chance(0.8)) other.hear(hints);
      },
      // A purge rests on real time, and changes nothing that a query can see.
      purge: async () => {},
      close: async () => {},
    };
  }
}
