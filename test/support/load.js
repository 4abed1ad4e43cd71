import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnServer } from './process.js';

const TENANTS = ['north', 'south', 'east', 'west'];
const REPORTERS = 8;
const REST_MS = 20;
const POLL_MS = 20;
/** With callbacks, one payment in so many is told by a provider. */
const CALLBACK_EVERY = 3;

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
  /** The ids of the events that got 202, and of the charges whose report and callback were both acknowledged. */
  acknowledged = new Set();
  /** The ids of the Pix whose callback got 200. */
  acknowledgedPix = new Set();
  /** How often the receiver has accepted each of those ids. */
  accepted = new Map();
  /** How many reports and callbacks got each status, or `broken` for no answer. */
  answers = {};
  #keys;
  #withCallbacks;
  #providerPath;
  #held;
  #reporters = [];
  #running = false;
  #reported = 0;
  #servers = [];
  #receiver = createServer(async (request, response) => {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    // A callback's answer names no event, so its charge stands for it.
    const id = /ch_pix_\d+/.exec(body)?.[0] ?? request.headers['x-moonip-event-id'];
    const accept = () => {
      // Nobody hears the answer to a server that has died, so that delivery must come again.
      if (!response.destroyed) this.accepted.set(id, (this.accepted.get(id) ?? 0) + 1);
      response.end();
    };
    if (this.#held) this.#held.push(accept);
    else accept();
  });

  constructor({ adminKey, encryptionKey, withCallbacks = false }) {
    this.#withCallbacks = withCallbacks;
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
    if (this.#withCallbacks) {
      const { body } = await this.call(url, 'POST', '/admin/v1/providers', { name: 'Bank' });
      this.#providerPath = new URL(body.url).pathname;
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

  /** How many acknowledged Pix the server does not list, whether or not their charge was reported. */
  async countLostPix(url) {
    const missing = new Set(this.acknowledgedPix);
    let cursor = '';
    while (cursor !== null) {
      const { body } = await this.call(url, 'GET', `/admin/v1/pix?limit=1000&cursor=${encodeURIComponent(cursor)}`);
      for (const { id } of body.data) missing.delete(id);
      cursor = body.nextCursor;
    }
    return missing.size;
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
      const url = this.urls[Math.floor(number / TENANTS.length) % this.urls.length];
      if (this.#withCallbacks && number % CALLBACK_EVERY === 0) await this.#payByCallback(url, tenant, number);
      else {
        const answer = await this.#report(url, tenant, 'charge.paid', { id: `ch_${number}` });
        if (answer) this.acknowledged.add(answer.events[0].id);
      }
      await sleep(REST_MS);
    }
  }

  /** The charge's report and its Pix race each other. */
  async #payByCallback(url, tenant, number) {
    const [id, endToEndId, txid] = [`ch_pix_${number}`, `E${number}`, `txid${number}`];
    const [created, paid] = await Promise.all([
      this.#report(url, tenant, 'charge.created', { id, pix: { txid } }),
      this.#post(url, this.#providerPath, { pix: [{ endToEndId, txid, valor: '19.90' }] }),
    ]);
    if (paid) this.acknowledgedPix.add(endToEndId);
    if (paid && created) this.acknowledged.add(id);
  }

  #report(url, tenant, type, data) {
    return this.#post(url, '/admin/v1/events', { tenant, type, data: { ...data, amount: 1990 } });
  }

  /** Counts the answer, and gives the body of a success. */
  async #post(url, path, sent) {
    const { status = 'broken', body } = await this.call(url, 'POST', path, sent).catch(() => ({}));
    this.answers[status] = (this.answers[status] ?? 0) + 1;
    return status < 300 ? body : undefined;
  }
}
