import { LEASE_MARGIN_MS } from '#dist/delivery/claimer.js';
import { failureOfAnswer, SendFailure } from '#dist/outbound/failures.js';
import { amountOf, chargeName, holdsPersonalData, TIMEOUT_SECONDS } from './merchants.js';

const LEASE_MS = TIMEOUT_SECONDS * 1000 + LEASE_MARGIN_MS;
const RETRY_AFTER_SECONDS = 3;
const MOODS = {
  healthy: { accept: 1 },
  slow: { accept: 1, hold: 2 },
  flaky: { accept: 4, refuse: 3, throttle: 1, hold: 2, cut: 1, acceptAndCut: 1 },
  overloaded: { accept: 1, throttle: 2 },
  down: { refuse: 4, cut: 1 },
};

const withStatus = (statusCode) => ({ statusCode, body: '', failure: failureOfAnswer(statusCode, new Map()) });
const BROKEN = { failure: new SendFailure('CONNECTION_BROKEN', 'It hung up') };
const ANSWERS = {
  accept: withStatus(200),
  refuse: withStatus(500),
  throttle: { ...withStatus(429), retryAfter: `${RETRY_AFTER_SECONDS}` },
  cut: BROKEN,
  acceptAndCut: BROKEN,
};

/** A URL's path is /tenant/mode/endpoint/edition, and an endpoint keeps all but the edition for life. */
export const endpointOf = (path) => path.split('/').slice(0, 4).join('/');
export const arrivalKey = (path, eventId) => `${endpointOf(path)} ${eventId}`;

const headerEnding = (headers, pattern) => Object.entries(headers).find(([name]) => pattern.test(name))?.[1];

/** Every merchant's server. It misbehaves, and it judges each request that it gets. */
export class SimulatedReceiver {
  static MOODS = Object.keys(MOODS);
  mood = 'healthy';
  /** What a sender makes of getting no answer in time. */
  silence = { failure: new SendFailure('TIMEOUT', 'No answer came') };
  /** The sends that it has accepted, by endpoint and event. */
  accepted = new Map();
  /** The endpoints and events whose success is known to be in the database. */
  recorded = new Set();
  #world;
  #held = [];
  /** Until when a 429 has asked each server to leave each URL alone. */
  #quietUntil = new Map();

  constructor(world) {
    this.#world = world;
  }

  /** Takes a request with who sent it and when it was claimed, and gives the answer. */
  async take(send) {
    const { scheduler, faults } = this.#world;
    const { target, headers } = send;
    send.key = arrivalKey(target.path, headerEnding(headers, /-event-id$|^webhook-id$/i));
    this.#world.note('request', send.server.name, send.key, headers, send.body);
    this.#judgeContent(send);
    this.#judgeTime(send);
    this.#judgeRepeat(send);
    await scheduler.turn();
    const how = faults.weighted(MOODS[this.mood]);
    if (how !== 'hold') return this.#answer(how, send);
    this.#world.note('receiver: hold', send.key);
    return new Promise((resolve) => this.#held.push({ send, resolve }));
  }

  /** What the sender made of its request in the end. */
  noteHeard(send, { failure, statusCode }) {
    Object.assign(send, { ended: true, heardSuccess: !failure });
    const until = this.#world.clock.now() + RETRY_AFTER_SECONDS * 1000;
    if (statusCode === 429) this.#quietUntil.set(`${send.server.name} ${send.target.path}`, until);
  }

  /** Answers the requests that it has been holding. */
  release() {
    for (const { send, resolve } of this.#held.splice(0))
      if (!send.ended) resolve(this.#answer(this.#world.faults.pick(['accept', 'refuse']), send));
  }

  #judgeContent({ key, target, headers, body, claimedAt }) {
    const { violations, calls } = this.#world;
    const [, tenant, mode] = target.path.split('/');
    const test = headerEnding(headers, /-test$/i) === 'true';
    if (mode === (test ? 'live' : 'test') || !body.includes(`${amountOf(tenant, test)}`))
      violations.push(`${key} crossed a tenant or a mode: ${body}`);
    const erasedAt = calls.erasedAt.get(chargeName({ tenant, test, id: /ch_\d+/.exec(body)[0] }));
    if (claimedAt > erasedAt && holdsPersonalData(body)) violations.push(`${key} holds erased data: ${body}`);
  }

  #judgeTime({ key, target: { path }, server, claimedAt }) {
    const { violations, calls, clock } = this.#world;
    if ([endpointOf(path), path.split('/')[1]].some((name) => claimedAt > calls.pausedAt.get(name)))
      violations.push(`${key} was sent while paused`);
    if (clock.now() < this.#quietUntil.get(`${server.name} ${path}`))
      violations.push(`${key} was sent sooner than a 429 had asked`);
  }

  #judgeRepeat({ key }) {
    const now = this.#world.clock.now();
    const mayRepeat = ({ heardSuccess, server, claimedAt }) =>
      !heardSuccess || server.crashed || (server.troubledAt >= claimedAt && now >= claimedAt + LEASE_MS);
    const earlier = this.accepted.get(key) ?? [];
    if (this.recorded.has(key) || !earlier.every(mayRepeat))
      this.#world.violations.push(`${key} was repeated with no crash, lost lease or broken connection`);
    else if (earlier.length > 0) this.#world.note('excused repeat', key);
  }

  #answer(how, send) {
    const { key } = send;
    this.#world.note(`receiver: ${how}`, key);
    if (how.startsWith('accept')) this.accepted.set(key, [...(this.accepted.get(key) ?? []), send]);
    return ANSWERS[how];
  }
}
