import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { LEASE_MARGIN_MS } from '../../src/delivery/claimer.js';
import { amountOf, TIMEOUT_SECONDS } from './merchants.js';

const LEASE_MS = TIMEOUT_SECONDS * 1000 + LEASE_MARGIN_MS;
const MOODS = {
  healthy: { accept: 1 },
  slow: { accept: 1, hold: 2 },
  flaky: { accept: 4, refuse: 3, throttle: 1, hold: 2, cut: 1, acceptAndCut: 1 },
  down: { refuse: 4, cut: 1 },
};

/** A URL's path is /tenant/mode/endpoint/edition, and an endpoint keeps all but the edition for life. */
export const arrivalKey = (path, eventId) => `${path.split('/').slice(0, 4).join('/')} ${eventId}`;

const headerEnding = (headers, pattern) => Object.entries(headers).find(([name]) => pattern.test(name))?.[1];

/** Every merchant's server, on one loopback port. It misbehaves, and it judges each request that it gets. */
export class SimulatedReceiver {
  static MOODS = Object.keys(MOODS);
  mood = 'healthy';
  /** The sends that it has accepted, by endpoint and event. */
  accepted = new Map();
  /** The endpoints and events whose success is known to be in the database. */
  recorded = new Set();
  #world;
  #sends = [];
  #held = [];
  #server = createServer((request, response) => void this.#receive(request, response));

  async start(world) {
    this.#world = world;
    // Its own timers run on the real clock, and must not close a connection in the middle of a run.
    this.#server.keepAliveTimeout = 0;
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.origin = `http://127.0.0.1:${this.#server.address().port}`;
  }

  close() {
    this.#server.closeAllConnections();
    this.#server.close();
  }

  /** Numbers a server's request, to learn later who sent it and whether its answer was heard. */
  async watch(send, post, realSend) {
    const { activity } = this.#world;
    const headers = { ...post.headers, 'x-send': String(this.#sends.push(send) - 1) };
    activity.begin(send);
    const answer = await realSend({ ...post, headers });
    Object.assign(send, { ended: true, heardSuccess: !answer.failure });
    activity.end(send);
    return answer;
  }

  /** Answers the requests that it has been holding. */
  release() {
    for (const { send, key, response } of this.#held.splice(0)) {
      if (send.ended) continue;
      this.#world.activity.begin(send);
      this.#answer(this.#world.faults.pick(['accept', 'refuse']), send, key, response);
    }
  }

  async #receive(request, response) {
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const { url, headers } = request;
    const send = this.#sends[headers['x-send']];
    const key = arrivalKey(url, headerEnding(headers, /-event-id$|^webhook-id$/));
    this.#judgeOwner(key, url, headers, body);
    this.#judgeRepeat(key, send);
    this.#answer(this.#world.faults.weighted(MOODS[this.mood]), send ?? {}, key, response);
  }

  #judgeOwner(key, url, headers, body) {
    const [, tenant, mode] = url.split('/');
    const test = headerEnding(headers, /-test$/) === 'true';
    if (mode === (test ? 'live' : 'test') || !body.includes(`${amountOf(tenant, test)}`))
      this.#world.violations.push(`${key} crossed a tenant or a mode: ${body}`);
  }

  #judgeRepeat(key, send) {
    const now = this.#world.clock.now();
    const mayRepeat = ({ heardSuccess, server, claimedAt }) =>
      !heardSuccess || server.crashed || (server.troubledAt >= claimedAt && now >= claimedAt + LEASE_MS);
    const earlier = (this.accepted.get(key) ?? []).filter((other) => other !== send);
    if (this.recorded.has(key) || !earlier.every(mayRepeat))
      this.#world.violations.push(`${key} was repeated with no crash, lost lease or broken connection`);
    else if (earlier.length > 0) this.#world.note('excused repeat', key);
  }

  #answer(how, send, key, response) {
    this.#world.note(`receiver: ${how}`, key);
    if (how.startsWith('accept')) this.accepted.set(key, [...(this.accepted.get(key) ?? []), send]);
    if (how === 'hold') {
      this.#held.push({ send, key, response });
      this.#world.activity.end(send);
    } else if (how === 'accept') response.end();
    else if (how === 'refuse') response.writeHead(500).end();
    else if (how === 'throttle') response.writeHead(429, { 'retry-after': '3' }).end();
    else response.destroy();
  }
}
