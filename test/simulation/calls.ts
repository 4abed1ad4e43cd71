import { chargeName, EVENT_NAMES, PEOPLE, SHOPS, TENANTS } from './merchants.js';
import { endpointOf } from './receiver.js';

/** What the operator and the merchants ask of the servers, apart from payments. It remembers what was acknowledged. */
export class Calls {
  /** Since when each tenant or endpoint is known to be paused. */
  pausedAt = new Map();
  /** When each charge was erased, by its name. */
  erasedAt = new Map();
  erasedPix = new Set();
  /** An erasure that was cut off has done part of its work. */
  hasTriedErasure = false;
  replayJobs = new Set();
  #world;
  #random;
  #made = 0;
  /** The last call that asked to pause or resume each tenant or endpoint, and how many are in flight. */
  #pauseCalls = new Map();

  constructor(world, random) {
    this.#world = world;
    this.#random = random;
  }

  async setUp() {
    for (const [id, brand] of Object.entries(TENANTS)) {
      await this.#world.call('createTenant', { body: { id, name: id, brand } });
      await this.addEndpoint(id, 'all', EVENT_NAMES);
    }
  }

  addEndpoint(tenant = this.#tenant(), mode = this.#random.pick(['all', 'live', 'test']), events = this.#someEvents()) {
    const url = `${SHOPS}/${tenant}/${mode}/${this.#made++}`;
    const body = { url, mode, events, ordered: this.#random.chance(0.5) };
    return this.#world.call('createEndpoint', { tenant, body });
  }

  changeEndpoint() {
    const { pick } = this.#random;
    const endpoint = pick(this.#world.seen.endpoints);
    const body = pick([
      { url: `${endpoint?.url}/${this.#made++}` },
      { events: this.#someEvents() },
      { status: 'INACTIVE' },
      { status: 'ACTIVE' },
      { mode: 'live' },
      undefined,
    ]);
    return endpoint && this.#callOn(endpoint, body ? 'updateEndpoint' : 'deleteEndpoint', body);
  }

  pauseEndpoint(endpoint = this.#random.pick(this.#world.seen.endpoints), paused = this.#random.chance(0.6)) {
    if (!endpoint) return undefined;
    const name = endpointOf(new URL(endpoint.url).pathname);
    return this.#pause(name, paused, () => this.#callOn(endpoint, 'updateEndpoint', { paused }));
  }

  changeTenant(
    id = this.#tenant(),
    status = this.#random.pick(['SUSPENDED', 'ACTIVE', 'ACTIVE']),
    deliveriesPaused = this.#random.chance(0.3),
  ) {
    const request = { params: { id }, body: { status, deliveriesPaused } };
    return this.#pause(id, deliveriesPaused, () => this.#world.call('updateTenant', request));
  }

  replay() {
    const delivery = this.#random.pick(this.#world.seen.deliveries.filter(({ status }) => status !== 'DELIVERED'));
    return delivery && this.#callOn(delivery, 'replayDelivery');
  }

  replayPage(tenant = this.#tenant(), cursor = undefined) {
    return this.#world.call('replayDeliveries', { tenant, body: { cursor } });
  }

  async startReplayJob(kind = this.#random.pick(['merchant', 'operator', 'recover'])) {
    const endpoint = this.#random.pick(this.#world.seen.endpoints);
    const job = await {
      merchant: () => this.#world.call('startReplay', { tenant: this.#tenant(), body: {} }),
      operator: () => this.#world.call('startOperatorReplay', { body: {} }),
      recover: () => endpoint && this.#callOn(endpoint, 'recoverEndpoint', { since: '2025-01-01' }),
    }[kind]();
    if (!job) return;
    this.replayJobs.add(job.id);
    if (kind === 'recover' && this.#random.chance(0.3))
      await this.#callOn({ id: job.id, tenant: endpoint.tenant }, 'stopReplay');
  }

  /** By a charge's id, or by a person's document in all tenants. What was stored before the call must be reached. */
  async erase() {
    const { seen, clock } = this.#world;
    const { pick, chance } = this.#random;
    const [one, { document }] = [pick(seen.charges), pick(PEOPLE)];
    const byId = one && chance(0.5);
    const body = byId ? { tenant: one.tenant, resourceIds: [one.id] } : { allTenants: true, document };
    this.hasTriedErasure = true;
    if (!(await this.#world.call('erasePersonalData', { body }))) return;
    for (const charge of byId ? [one] : seen.charges.filter(({ record }) => record.includes(document)))
      this.erasedAt.set(chargeName(charge), clock.now());
    for (const pix of seen.pix) if (!byId && pix.payerDocument === document) this.erasedPix.add(pix.id);
  }

  /** Of two calls at once either may win, so a pause counts only if its call was alone. */
  async #pause(name, paused, call) {
    const state = this.#pauseCalls.get(name) ?? { inFlight: 0 };
    this.#pauseCalls.set(name, state);
    state.alone = state.inFlight++ === 0;
    this.pausedAt.delete(name);
    const answer = await call();
    state.inFlight--;
    if (answer && paused && state.alone) this.pausedAt.set(name, this.#world.clock.now());
  }

  #callOn({ id, tenant }, route, body = undefined) {
    return this.#world.call(route, { params: { id }, tenant, body });
  }

  #tenant() {
    return this.#random.pick(Object.keys(TENANTS));
  }

  #someEvents() {
    return EVENT_NAMES.filter((name) => this.#random.chance(0.6) || name === 'charge.paid');
  }
}
