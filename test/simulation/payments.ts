import { amountOf, chargeName, EVENT_NAMES, PEOPLE, SHOPS, TENANTS } from './merchants.js';

/** Few, so that reports, callbacks and decisions meet on the same ones. */
const CHARGES_A_TENANT = 4;
const ASAAS_TOKEN = 'the-token-of-the-simulated-provider';
export const PART_REFUND = 100;

const reais = (cents) => (cents / 100).toFixed(2);

/** Something that may be told to the servers. Once `told`, they may know of it. Once `acknowledged`, they must. */
const news = (fields) => ({ ...fields, told: false, acknowledged: false });

/**
 * A live charge with all the money that can ever come for it: two Pix that fit, one of another amount, one from
 * another payer, and one that names no charge. Each Pix can go back in two parts.
 */
function liveCharge(tenant, number) {
  const amount = amountOf(tenant, false);
  const customer = PEOPLE[number % 2];
  const charge = { tenant, test: false, id: `ch_${number}`, number, amount, customer, reference: `${tenant}${number}` };
  // Asaas gives no end-to-end id and no payer, and finds a charge by its reference.
  charge.provider = number === 3 ? 'asaas' : 'pix';
  charge.checksPayer = number === 2;
  charge.pix = ['first', 'second', 'short', 'stranger', 'stray'].map((kind) => {
    const id = `E${charge.reference}${kind}`;
    const paid = kind === 'short' ? amount - 1000 : amount;
    return news({
      id,
      charge,
      amount: paid,
      payer: kind === 'stranger' ? PEOPLE[(number + 1) % 2] : customer,
      reference: kind === 'stray' ? `${charge.reference}stray` : charge.reference,
      fits: kind === 'first' || kind === 'second' || (kind === 'stranger' && !charge.checksPayer),
      refunds: [PART_REFUND, paid - PART_REFUND].map((part, at) => news({ id: `D${id}${at}`, amount: part })),
    });
  });
  return charge;
}

const CALLBACK_BODIES = {
  pix: ({ id, reference, amount, payer }, refunds) => ({
    pix: [
      {
        endToEndId: id,
        txid: reference,
        valor: reais(amount),
        pagador: { cpf: payer.document, nome: payer.name },
        devolucoes: refunds.map(({ id, amount }) => ({ id, rtrId: id, valor: reais(amount), status: 'DEVOLVIDO' })),
      },
    ],
  }),
  asaas: ({ id, reference, amount }, refunds) => ({
    event: refunds.length > 0 ? 'PAYMENT_PARTIALLY_REFUNDED' : 'PAYMENT_RECEIVED',
    payment: {
      id,
      billingType: 'PIX',
      externalReference: reference,
      value: amount / 100,
      refunds: refunds.map(({ id, amount }) => ({ endToEndIdentifier: id, value: amount / 100, status: 'DONE' })),
    },
  }),
};

/** The gateway's reports, its providers' callbacks and its desk. It keeps books of its own, for the checks in money.ts. */
export class Payments {
  charges = Object.keys(TENANTS).flatMap((tenant) =>
    Array.from({ length: CHARGES_A_TENANT }, (_, number) => liveCharge(tenant, number)),
  );
  pix = new Map(this.charges.flatMap(({ pix }) => pix.map((each) => [each.id, each])));
  /** The acknowledged events' `{ tenant, test, deliveries }`, by id. */
  events = new Map();
  /** A word from each acknowledged callback that its adapter cannot read. */
  unreadable = new Set();
  /** The names of the charges that a report or the desk may have said were paid. */
  vouchedFor = new Set();
  #world;
  #random;
  #providers = {};

  constructor(world, random) {
    this.#world = world;
    this.#random = random;
  }

  async setUp() {
    for (const body of [{ kind: 'pix' }, { kind: 'asaas', secret: ASAAS_TOKEN }]) {
      const { id, url } = await this.#world.call('createProvider', { body: { name: body.kind, ...body } });
      this.#providers[body.kind] = { id, token: url.split('/').at(-1) };
    }
  }

  async report() {
    const made = Array.from({ length: 1 + this.#random.below(4) }, () => this.#someReport());
    const answer = await this.#world.call('publishBatch', { body: { events: made.map(({ report }) => report) } });
    for (const [at, { outcome, events = [] }] of (answer?.results ?? []).entries()) {
      const { report, refund } = made[at];
      if (refund && outcome !== 'rejected') refund.acknowledged = true;
      for (const { id, deliveries } of events) if (!this.events.has(id)) this.events.set(id, { ...report, deliveries });
    }
  }

  async callback() {
    const { pick, chance } = this.#random;
    const pix = this.#somePix(pick(this.charges));
    const refunds = pix.refunds.filter(() => chance(0.2));
    for (const each of [pix, ...refunds]) each.told = true;
    const { provider } = pix.charge;
    if (await this.#callBack(provider, CALLBACK_BODIES[provider](pix, refunds)))
      for (const each of [pix, ...refunds]) each.acknowledged = true;
  }

  /** One with a wrong token, which must change nothing, or one that cannot be read, which must be kept. */
  async oddCallback() {
    const { pick, chance, below } = this.#random;
    const word = `NEW_EVENT_${below(3)}`;
    const pix = this.#somePix(pick(this.charges.filter(({ provider }) => provider === 'asaas')));
    if (chance(0.5)) await this.#callBack('asaas', CALLBACK_BODIES.asaas(pix, []), 'another token');
    else if (await this.#callBack('asaas', { event: word })) this.unreadable.add(word);
  }

  async decide() {
    const { pick, chance } = this.#random;
    const waiting = this.#world.seen.pix.filter(({ status }) => status !== 'applied');
    const pix = this.pix.get(pick(chance(0.8) ? waiting : this.#world.seen.pix)?.id);
    if (!pix) return;
    const route = pick(['acceptPix', 'acceptPix', 'dismissPix', 'reopenPix']);
    const stored = new Set(this.#world.seen.charges.map(chargeName));
    const reported = this.charges.filter((each) => stored.has(chargeName(each)));
    const charge = reported.includes(pix.charge) && chance(0.7) ? pix.charge : (pick(reported) ?? pix.charge);
    const body = { note: 'As agreed', ...(route === 'acceptPix' && { tenant: charge.tenant, chargeId: charge.id }) };
    if (route === 'acceptPix') this.#name(pix, charge);
    if (route === 'dismissPix') pix.mayBeDismissed = true;
    await this.#world.call(route, { params: { endToEndId: pix.id }, body });
  }

  #name(pix, charge) {
    pix.mayPay = [...(pix.mayPay ?? []), charge];
    this.vouchedFor.add(chargeName(charge));
  }

  #somePix({ pix }) {
    return this.#random.chance(0.4) ? pix[0] : this.#random.pick(pix);
  }

  #callBack(provider, body, token = ASAAS_TOKEN) {
    const params = { token: this.#providers[provider].token };
    return this.#world.call('receivePixCallback', { params, body, headers: { 'asaas-access-token': token } });
  }

  #someReport() {
    const { pick, chance, below } = this.#random;
    const [charge, test, type] = [pick(this.charges), chance(0.2), pick(['charge.created', ...EVENT_NAMES])];
    const { tenant, id, number, customer, reference, provider } = charge;
    const data = {
      id,
      amount: amountOf(tenant, test),
      customer,
      ...(provider === 'pix' && { pix: { txid: reference } }),
      ...(provider === 'asaas' && { provider_id: this.#providers.asaas.id, provider_reference: reference }),
      ...(charge.checksPayer && { expected_payer_document: customer.document }),
      ...(number === 0 && tenant === 'south' && !test && { webhook_url: `${SHOPS}/${tenant}/live/own` }),
      ...(chance(0.2) && { expires_at: new Date(this.#world.clock.now() + 20_000).toISOString() }),
    };
    const report = { tenant, test, type, data };
    const pix = !test && provider === 'pix' && chance(0.6) && this.#somePix(charge);
    if (type === 'charge.paid') {
      this.vouchedFor.add(chargeName({ tenant, test, id }));
      if (pix) this.#name(pix, charge);
      if (pix) data.end_to_end_id = pix.id;
    }
    if (type !== 'charge.refunded') return { report };
    if (!pix) {
      // A refund that names no Pix belongs to whichever pays the charge.
      data.refund = { id: `re_${below(2)}`, amount: PART_REFUND };
      if (!test) charge.looseRefunds = new Set(charge.looseRefunds).add(data.refund.id);
      return { report };
    }
    const refund = pix.refunds[chance(0.7) ? 0 : 1];
    refund.told = true;
    Object.assign(data, { end_to_end_id: pix.id, refund: { id: refund.id, amount: refund.amount } });
    return { report, refund };
  }
}
