import { ADMIN_KEY, clientOf } from '../support/arauto.js';
import { amountOf, EVENT_NAMES, TENANTS } from './merchants.js';

const CHARGES = 12;
const WEBHOOKS = '/v1/webhooks';

/** What the operator, the merchants and a Pix provider ask of the servers. It remembers what was acknowledged. */
export class Calls {
  /** `{ tenant, test, deliveries }` by event id. */
  events = new Map();
  /** The txid of each Pix, by its id. */
  pix = new Map();
  #world;
  #random;
  #made = 0;

  constructor(world, random) {
    this.#world = world;
    this.#random = random;
  }

  /** Gives the body of a success. A refusal or a crash is an answer like any other, but a 500 is a bug. */
  async call(method, path, body, tenant, headers = {}) {
    const { servers, violations, faults } = this.#world;
    const server = faults.pick(servers.filter(({ paused, crashed }) => !paused && !crashed));
    if (!server) return undefined;
    const client = clientOf(server.url, ADMIN_KEY, { ...(tenant && { 'x-arauto-tenant': tenant }), ...headers });
    const answer = await client(method, path, body).catch((error) => {
      if (!server.crashed) throw error;
    });
    this.#world.note(`answer ${answer?.status}`, `${tenant ?? ''} ${method} ${path} ${JSON.stringify(body)}`);
    if (answer?.status === 500) violations.push(`${method} ${path} got 500: ${server.logs.at(-1)}`);
    return answer?.status < 300 && !server.crashed ? answer.body : undefined;
  }

  async setUp() {
    for (const [id, brand] of Object.entries(TENANTS)) {
      await this.call('POST', '/admin/v1/tenants', { id, name: id, brand });
      await this.addEndpoint(id, 'all', EVENT_NAMES);
    }
    this.providerPath = new URL((await this.call('POST', '/admin/v1/providers', { name: 'Banco' })).url).pathname;
  }

  async report() {
    const { below, pick, chance } = this.#random;
    const reports = Array.from({ length: 1 + below(4) }, () => {
      const [tenant, test, number, type] = [this.#tenant(), chance(0.25), below(CHARGES), pick(EVENT_NAMES)];
      const data = {
        id: `ch_${number}`,
        amount: amountOf(tenant, test),
        pix: { txid: `${tenant}${number}` },
        ...(type === 'charge.refunded' && { refund: { id: `re_${below(3)}`, amount: 100 } }),
        ...(number === 0 && !test && { webhook_url: `${this.#world.receiver.origin}/${tenant}/live/own` }),
        ...(chance(0.2) && { expires_at: new Date(this.#world.clock.now() + 20_000).toISOString() }),
      };
      return { tenant, test, type, data };
    });
    const answer = await this.call('POST', '/admin/v1/events/batch', { events: reports });
    for (const [at, { events = [] }] of (answer?.results ?? []).entries()) {
      for (const { id, deliveries } of events)
        if (!this.events.has(id)) this.events.set(id, { ...reports[at], deliveries });
    }
  }

  async callback() {
    const tenant = this.#tenant();
    const txid = `${tenant}${this.#random.below(CHARGES)}`;
    const pix = { endToEndId: `E${txid}`, txid, valor: (amountOf(tenant, false) / 100).toFixed(2) };
    if (await this.call('POST', this.providerPath, { pix: [pix] })) this.pix.set(pix.endToEndId, txid);
  }

  addEndpoint(tenant = this.#tenant(), mode = this.#random.pick(['all', 'live', 'test']), events = this.#someEvents()) {
    const url = `${this.#world.receiver.origin}/${tenant}/${mode}/${this.#made++}`;
    return this.call('POST', `${WEBHOOKS}/endpoints`, { url, mode, events }, tenant);
  }

  changeEndpoint() {
    const { pick } = this.#random;
    const endpoint = pick(this.#world.seen.endpoints);
    const change = pick([
      { url: `${endpoint?.url}/${this.#made++}` },
      { events: this.#someEvents() },
      { status: 'INACTIVE' },
      { status: 'ACTIVE' },
      { mode: 'live' },
      undefined,
    ]);
    if (!endpoint) return undefined;
    return this.call(change ? 'PATCH' : 'DELETE', `${WEBHOOKS}/endpoints/${endpoint.id}`, change, endpoint.tenant);
  }

  replay() {
    const delivery = this.#random.pick(this.#world.seen.deliveries.filter(({ status }) => status !== 'DELIVERED'));
    return delivery && this.call('POST', `${WEBHOOKS}/deliveries/${delivery.id}/replay`, {}, delivery.tenant);
  }

  replayAll(tenant = this.#tenant(), cursor) {
    return this.call('POST', `${WEBHOOKS}/deliveries/replay-bulk`, { cursor }, tenant);
  }

  setStatus(tenant = this.#tenant(), status = this.#random.pick(['SUSPENDED', 'ACTIVE', 'ACTIVE'])) {
    return this.call('PATCH', `/admin/v1/tenants/${tenant}`, { status });
  }

  #tenant() {
    return this.#random.pick(Object.keys(TENANTS));
  }

  #someEvents() {
    return EVENT_NAMES.filter((name) => this.#random.chance(0.6) || name === 'charge.paid');
  }
}
