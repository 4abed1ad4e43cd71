import fc from 'fast-check';
import { expect, it } from 'vitest';
import { startReceiver } from '../support/receiver.js';
import { API, openShop, withArauto } from './shop.js';

// The model knows the endpoints' settings and what each receiver has acknowledged. It knows nothing of the queue.

const NAMES_OF = {
  'charge.paid': ['charge.paid'],
  'charge.expired': ['charge.expired', 'charge.failed'],
};
const which = fc.nat(20);
const events = fc.subarray(['charge.paid', 'charge.expired', 'charge.failed'], { minLength: 1 });
const mode = fc.constantFrom('all', 'live');
const step = (weight, name, fields = {}) => ({ weight, arbitrary: fc.record({ name: fc.constant(name), ...fields }) });
const changes = fc.oneof(
  fc.record({ status: fc.constantFrom('ACTIVE', 'INACTIVE'), adoptFailing: fc.boolean() }),
  fc.record({ events }),
  fc.record({ mode }),
);
const steps = fc.array(
  fc.oneof(
    step(5, 'publish', { type: fc.constantFrom(...Object.keys(NAMES_OF)), test: fc.boolean() }),
    step(2, 'create', { events, mode, adoptFailing: fc.boolean(), behaviour: fc.constantFrom(200, 500, 'hold') }),
    step(4, 'change', { which, changes }),
    step(1, 'redirect', { which }),
    step(1, 'remove', { which }),
    step(2, 'behave', { which, behaviour: fc.constantFrom(200, 500, 'hold') }),
    step(2, 'replay', { which }),
    step(1, 'replayAll'),
    step(3, 'passTime', { status: fc.constantFrom(200, 500) }),
  ),
  { minLength: 15, maxLength: 30 },
);

const takes = (endpoint, { type, test }) =>
  endpoint.status === 'ACTIVE' &&
  (endpoint.mode === 'all' || !test) &&
  NAMES_OF[type].some((name) => endpoint.events.includes(name));

class Simulation {
  endpoints = [];
  /** Each with `owedTo`: the endpoints that took it when it was published. */
  events = [];
  held = [];
  holding = true;

  constructor(arauto, shop, receiver) {
    Object.assign(this, { arauto, shop, receiver });
    receiver.answer = (response, { url, json }) => {
      const endpoint = this.endpoints[Number(/hooks\/(\d+)/.exec(url)[1])];
      const answer = (status) => {
        if (status === 200) endpoint.acknowledged.push(json.id);
        response.writeHead(status).end();
      };
      if (endpoint.behaviour !== 'hold') answer(endpoint.behaviour);
      else if (this.holding) this.held.push(answer);
      else answer(500);
    };
  }

  pick(which) {
    const left = this.endpoints.filter(({ status }) => status !== 'DELETED');
    return left[which % left.length];
  }

  async publish({ type, test }) {
    const { events } = await this.shop.publish(type, { id: `ch_${this.events.length}`, amount: 1 }, { test });
    const owedTo = this.endpoints.filter((endpoint) => takes(endpoint, { type, test }));
    expect(events[0].deliveries).toBe(owedTo.length);
    this.events.push({ id: events[0].id, type, test, owedTo });
  }

  async create({ events, mode, adoptFailing, behaviour }) {
    const url = `${this.receiver.url}/${this.endpoints.length}`;
    const endpoint = { url, events, mode, behaviour, status: 'ACTIVE', acknowledged: [] };
    this.endpoints.push(endpoint);
    endpoint.id = (await this.shop.addEndpoint(url, events, { mode, adoptFailing })).id;
  }

  async change({ which, changes }) {
    const endpoint = this.pick(which);
    if (endpoint) await this.shop.change(Object.assign(endpoint, changes), changes);
  }

  redirect({ which }) {
    return this.change({ which, changes: { url: `${this.pick(which)?.url}/moved` } });
  }

  async remove({ which }) {
    const endpoint = this.pick(which);
    if (endpoint) await this.shop.remove(Object.assign(endpoint, { status: 'DELETED' }));
  }

  behave({ which, behaviour }) {
    Object.assign(this.pick(which) ?? {}, { behaviour });
  }

  async replay({ which }) {
    const all = await this.shop.deliveries();
    if (all.length === 0) return;
    const { status } = await this.shop.live('POST', `${API}/deliveries/${all[which % all.length].id}/replay`);
    expect([200, 400]).toContain(status);
  }

  replayAll() {
    return this.shop.post('/deliveries/replay-bulk', { limit: 500 });
  }

  /** Answers what is held, and lets one round of retries pass. */
  async passTime({ status }) {
    this.holding = false;
    for (const answer of this.held.splice(0)) answer(status);
    await this.arauto.advance(3000);
    this.holding = true;
    for (const { acknowledged } of this.endpoints) expect(acknowledged).toEqual([...new Set(acknowledged)]);
    for (const delivery of await this.shop.deliveries('status=FAILED')) {
      const endpoint = this.endpoints.find(({ id }) => id === delivery.endpointId);
      expect(
        takes(
          endpoint,
          this.events.find(({ id }) => id === delivery.eventId),
        ),
      ).toBe(true);
    }
  }

  /** Once every receiver is well, one bulk replay must bring each event that was ever queued to a receiver that takes it. */
  async recover() {
    for (const endpoint of this.endpoints) endpoint.behaviour = 200;
    await this.passTime({ status: 500 });
    await this.replayAll();
    await this.passTime({ status: 200 });
    const deliveries = await this.shop.deliveries();
    const counted = { PENDING: 0, PROCESSING: 0, DELIVERED: 0, FAILED: 0, CANCELLED: 0, total: deliveries.length };
    for (const { status } of deliveries) counted[status]++;
    expect(await this.shop.stats()).toEqual({ ...counted, PENDING: 0, PROCESSING: 0, FAILED: 0 });
    expect(this.endpoints.flatMap(({ acknowledged }) => acknowledged)).toHaveLength(counted.DELIVERED);
    for (const event of this.events.filter(({ owedTo }) => owedTo.length > 0)) {
      const arrived = this.endpoints.some(({ acknowledged }) => acknowledged.includes(event.id));
      expect(arrived || !this.endpoints.some((endpoint) => takes(endpoint, event)), `${event.id} is stranded`).toBe(
        true,
      );
    }
  }
}

const brands = {
  moving: { dialect: 'moonip', retryDelaysSeconds: [1, 1] },
  staying: { dialect: 'moonip', retryDelaysSeconds: [1, 1], moveDeliveries: false },
};

withArauto(
  'any order of publishes, failures, endpoint changes and replays',
  (arauto) => {
    it('strands no event, and gives no endpoint one twice', async () => {
      const property = fc.asyncProperty(
        fc.constantFrom('moving', 'moving', 'staying'),
        steps,
        async (brand, chosen) => {
          const [shop, receiver] = [await openShop(arauto, { brand }), await startReceiver()];
          const simulation = new Simulation(arauto, shop, receiver);
          try {
            await simulation.create({ events: Object.keys(NAMES_OF), mode: 'all', behaviour: 500 });
            for (const each of chosen) await simulation[each.name](each);
            await simulation.recover();
          } finally {
            await shop.setStatus('SUSPENDED');
            receiver.close();
          }
        },
      );
      await fc.assert(property, { seed: 20_260_723, numRuns: 15, endOnFailure: true });
    });
  },
  { config: { brands } },
);
