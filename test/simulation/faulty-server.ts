import { StoreUnavailable } from '../../src/core/errors.js';
import { startArauto } from '../support/arauto.js';

const unavailable = (why) => new StoreUnavailable(new Error(why));

/**
 * One life of a real server, whose store can fail and which can be paused or crash. All servers of a run borrow one
 * open driver, because opening a database costs more than a whole seed.
 */
export class FaultyServer {
  url = '';
  crashed = false;
  paused = false;
  /** The last time at which it was paused or met a store error. */
  troubledAt = -Infinity;
  errorRate = 0;
  /** It crashes after this many more calls to the store. */
  callsToLive = Infinity;
  #world;
  #arauto;
  #hurrying;
  #connections = new Set();
  #deferred = [];
  #listener = (_hints) => {};
  #pause = { from: 0, until: 0 };

  static async start(world) {
    const server = new FaultyServer();
    await server.#start(world);
    return server;
  }

  get logs() {
    return this.#arauto.logs;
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
    this.stopped = this.#arauto.server.context.sender.close().then(() => this.#arauto.stop());
  }

  /** The dispatcher gathers outcomes for a moment of real time, unless someone waits for it to be idle. */
  hurry() {
    this.#hurrying ??= this.#arauto.idle().then(() => {
      this.#hurrying = undefined;
    });
  }

  hear(hints) {
    if (!this.paused && !this.crashed) this.#listener(hints);
  }

  async #start(world) {
    this.#world = world;
    const { clock, config, receiver } = world;
    const timers = {
      now: () => clock.now(),
      monotonic: () => clock.monotonic(),
      after: (ms, callback) => clock.after(ms, () => (this.paused ? this.#deferred.push(callback) : callback())),
    };
    this.#arauto = await startArauto({ location: {}, config, clock: timers, openDriver: async () => this.#driver() });
    this.url = this.#arauto.url;
    const { sender } = this.#arauto.server.context;
    const send = sender.send.bind(sender);
    sender.send = (post) => {
      if (this.crashed) return Promise.reject(unavailable('crashed'));
      // What it sends on waking may have been claimed before the pause.
      const claimedAt = clock.now() === this.#pause.until ? this.#pause.from : clock.now();
      return receiver.watch({ server: this, claimedAt }, post, send);
    };
  }

  #dropConnections() {
    for (const connection of this.#connections) void this.#world.activity.track(connection.rollback());
    this.#connections.clear();
  }

  async #awake() {
    while (this.paused) await new Promise((resolve) => this.#deferred.push(resolve));
  }

  /** A moment at which a fault can strike. */
  async #hazard(moment) {
    await this.#awake();
    if (this.callsToLive-- === 0) this.crash();
    if (this.crashed) throw unavailable('crashed');
    if (!this.#world.faults.chance(this.errorRate)) return;
    this.troubledAt = this.#world.clock.now();
    this.#world.note(`store error ${moment}`);
    throw unavailable(moment);
  }

  async #call(moment, work, connection) {
    await this.#hazard(moment);
    if (connection && !this.#connections.has(connection)) throw unavailable('the transaction was ended');
    const result = await this.#world.activity.track(work());
    await this.#awake();
    return result;
  }

  async #begin() {
    const { driver, activity, rewrite } = this.#world;
    await this.#hazard('at the start');
    const connection = await activity.track(driver.begin());
    this.#connections.add(connection);
    if (this.paused || this.crashed) this.#dropConnections();
    // The engine relies on the order of its calls, whether or not it waits between them.
    let tail = Promise.resolve();
    const inOrder = (work) => {
      tail = tail.then(work);
      tail.catch(() => {});
      return tail;
    };
    const statement = (work) => inOrder(() => this.#call('in a transaction', work, connection));
    return {
      id: connection.id,
      all: (query) => statement(() => connection.all(query)),
      each: async (sql, rows) =>
        rows.length === 0 ? [] : statement(async () => rewrite(sql, rows, await connection.each(sql, rows))),
      write: (sql, rows) => void inOrder(() => this.#connections.has(connection) && connection.write(sql, rows)),
      script: (sql) => statement(() => connection.script(sql)),
      commit: async () => {
        const commit = () => {
          this.#connections.delete(connection);
          return connection.commit().finally(() => connection.rollback());
        };
        await inOrder(() => this.#call('before a commit', commit, connection));
        await this.#hazard('after a commit');
      },
      rollback: async () => {
        if (this.#connections.delete(connection)) await activity.track(connection.rollback());
      },
    };
  }

  #driver() {
    const { driver, faults } = this.#world;
    const reader = {
      all: (query) => this.#call('in a read', () => driver.reader.all(query)),
      each: (statement, rows) => this.#call('in a read', () => driver.reader.each(statement, rows)),
    };
    return {
      ...driver,
      reader,
      quickReader: reader,
      begin: () => this.#begin(),
      listen: (listener) => {
        this.#listener = listener;
      },
      broadcast: (hints) => {
        for (const other of this.#world.servers) if (other !== this && faults.chance(0.8)) other.hear(hints);
      },
      close: async () => {},
    };
  }
}
