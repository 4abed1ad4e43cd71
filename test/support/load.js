import { once } from 'node:events';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnServer } from './process.js';

const TENANTS = ['north', 'south', 'east', 'west'];
const REPORTERS = 8;
const REST_MS = 20;
const POLL_MS = 20;

/** Waits for something that gives no signal, such as another process's progress. Tells whether it came in time. */
export async function until(condition, timeoutMs = 100_000) {
  const deadline = performance.now() + timeoutMs;
  while (!(await condition())) {
    if (performance.now() > deadline) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/** A steady stream of distinct reports, a receiver for them, and the books that show whether any went missing. */
export class Load {
  /** The servers that take reports, in turn. */
  urls = [];
  /** The ids of the events that got 202. */
  acknowledged = new Set();
  /** How often the receiver has accepted each event. */
  accepted = new Map();
  /** How many reports got each status, or `broken` for no answer. */
  answers = {};
  #keys;
  #held;
  #reporters = [];
  #running = false;
  #reported = 0;
  #servers = [];
  #receiver = createServer((request, response) => {
    const id = request.headers['x-moonip-event-id'];
    const accept = () => {
      // Nobody hears the answer to a server that has died, so that delivery must come again.
      if (!response.destroyed) this.accepted.set(id, (this.accepted.get(id) ?? 0) + 1);
      response.end();
    };
    request.resume().on('end', () => (this.#held ? this.#held.push(accept) : accept()));
  });

  constructor({ adminKey, encryptionKey }) {
    this.#keys = { ARAUTO_ADMIN_KEY: adminKey, ARAUTO_ENCRYPTION_KEY: encryptionKey };
  }

  /** A real process that may send to the receiver. `close` ends it if nothing else has. */
  async spawn(location, args = [], options = {}) {
    const flags = ['--allow-http', '--allow-targets', '127.0.0.1/32', ...args];
    const server = await spawnServer(location, flags, { env: this.#keys, ...options });
    this.#servers.push(server);
    return server;
  }

  async call(url, method, path, body) {
    const response = await fetch(url + path, {
      method,
      body: JSON.stringify(body),
      headers: { authorization: `Bearer ${this.#keys.ARAUTO_ADMIN_KEY}`, 'content-type': 'application/json' },
    });
    return { status: response.status, body: await response.json() };
  }

  /** Makes the tenants on this server, and starts to report to it. */
  async start(url) {
    await once(this.#receiver.listen(0, '127.0.0.1'), 'listening');
    const endpoint = { url: `http://127.0.0.1:${this.#receiver.address().port}/`, events: ['charge.paid'] };
    for (const id of TENANTS) {
      await this.call(url, 'POST', '/admin/v1/tenants', { id, name: id });
      const { status, body } = await this.call(url, 'POST', `/admin/v1/tenants/${id}/endpoints`, endpoint);
      if (status !== 201) throw new Error(`No endpoint was made: ${body.message}`);
    }
    this.urls = [url];
    this.#running = true;
    this.#reporters = Array.from({ length: REPORTERS }, () => this.#keepReporting());
  }

  /** Waits until this many more reports have had the status. */
  async more(count, status = 202) {
    const wanted = (this.answers[status] ?? 0) + count;
    if (!(await until(() => this.answers[status] >= wanted)))
      throw new Error(`No ${count} more answers of ${status} came. So far: ${JSON.stringify(this.answers)}`);
  }

  /** The receiver stops answering. Resolves once a request is waiting. */
  async hold() {
    this.#held = [];
    if (!(await until(() => this.#held.length > 0))) throw new Error('Nothing is being sent');
  }

  release() {
    for (const accept of this.#held) accept();
    this.#held = undefined;
  }

  async stop() {
    this.#running = false;
    await Promise.all(this.#reporters);
  }

  /** Stops reporting, and tells whether the server's queue then empties. */
  async drain(url, timeoutMs) {
    await this.stop();
    return until(async () => {
      const { stats } = (await this.call(url, 'GET', '/admin/v1/overview')).body;
      return stats && stats.total === stats.DELIVERED;
    }, timeoutMs);
  }

  /** More may be delivered than acknowledged: a report can be stored although its answer never comes. */
  tally() {
    return {
      acknowledged: this.acknowledged.size,
      delivered: this.accepted.size,
      duplicated: [...this.accepted.values()].filter((times) => times > 1).length,
      lost: [...this.acknowledged].filter((id) => !this.accepted.has(id)).length,
    };
  }

  async close() {
    await Promise.all([this.stop(), ...this.#servers.map((server) => server.stop('SIGKILL'))]);
    this.#receiver.close();
    this.#receiver.closeAllConnections();
  }

  async #keepReporting() {
    while (this.#running) {
      const number = this.#reported++;
      const tenant = TENANTS[number % TENANTS.length];
      const report = { tenant, type: 'charge.paid', data: { id: `ch_${number}`, amount: 1990 } };
      const url = this.urls[Math.floor(number / TENANTS.length) % this.urls.length];
      const { status = 'broken', body } = await this.call(url, 'POST', '/admin/v1/events', report).catch(() => ({}));
      if (status === 202) this.acknowledged.add(body.events[0].id);
      this.answers[status] = (this.answers[status] ?? 0) + 1;
      await sleep(REST_MS);
    }
  }
}
