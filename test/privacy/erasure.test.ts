import { expect, it } from 'vitest';
import { SYSTEM_ACTOR } from '../../src/core/actor.js';
import { erase as eraseDirectly } from '../../src/features/privacy/erasure.js';
import { ok } from '../support/arauto.js';
import { addProvider, DAY_MS, feedOf, newId, sharedArauto } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { tablesWith, tracesOf } from './traces.js';

let people = 0;

/** Somebody made up, with a pattern that finds their name, and their document in any punctuation. */
function newPerson() {
  const digits = String(100 + people++);
  return {
    name: `Fulana ${digits} de Tal`,
    document: `731.${digits}.928-55`,
    bare: `731${digits}92855`,
    pattern: new RegExp(`Fulana ${digits}|\\b731\\.?${digits}\\.?928-?55`),
  };
}

const echo =
  (status) =>
  (response, { body }) =>
    response.writeHead(status).end(body);

onBothDatabases('an erasure', (database) => {
  const arauto = sharedArauto(database);
  const erase = (tenant, target) => arauto.admin('POST', '/admin/v1/erasures', { tenant: tenant.id, ...target });

  it.each([
    ['moonip', 'document'],
    ['moonip', 'resourceIds'],
    ['standard', 'document'],
    ['standard', 'resourceIds'],
  ])('leaves no trace of a %s payer, by %s', async (brand, by) => {
    const { name, document, bare, pattern } = newPerson();
    const [tenant, provider, receiver] = await Promise.all([
      arauto.createTenant({ brand }),
      addProvider(arauto),
      startReceiver(echo(200)),
    ]);
    const retired = brand === 'moonip' ? ['payment.refunded'] : [];
    const events = ['charge.created', 'charge.paid', 'charge.refunded', 'med_case.created', 'kyc.approved', ...retired];
    await ok(arauto.admin('POST', `/admin/v1/tenants/${tenant.id}/endpoints`, { url: receiver.url, events }));
    const txid = newId('tx');
    const charge = { id: 'ch_1', amount: 1000, external_id: 'o-1', pix: { txid } };
    const personal = { customer: { name, document }, expected_payer_document: bare, metadata: { note: name } };
    const pix = { endToEndId: newId('E'), txid, valor: '10.00', pagador: { cpf: bare, nome: name } };
    await tenant.publish('charge.created', { ...charge, ...personal }, { idempotencyKey: 'k' });
    await tenant.publish('charge.created', { id: 'ch_2', amount: 1, customer: { name: 'Beltrano' } });
    await provider.send(pix, { ...pix, valor: '?' });
    const refund = { id: 'r', amount: 100, reason: `${name} asked` };
    await tenant.publish('charge.refunded', { id: 'ch_1', refund }, { legacyData: { amount: 100, payer: name } });
    await tenant.publish('med_case.created', {
      id: 'med_1',
      amount: 900,
      charge_id: 'ch_1',
      customer_name: name,
      charge_metadata: { bare },
    });
    await tenant.publish('kyc.approved', { id: 'kyc_1', status: 'approved', holder: { name, document } });
    await arauto.idle();
    expect(await tablesWith(arauto, pattern)).toEqual(['attempts', 'callbacks', 'events', 'pix', 'resources']);

    const target = by === 'document' ? { document: bare } : { resourceIds: ['ch_1', 'kyc_1'] };
    expect(await ok(erase(tenant, target))).toMatchObject({ resources: 2, pix: 2 });
    expect(await tracesOf(arauto, pattern)).toEqual([]);
    expect(await ok(tenant.live('GET', '/v1/charges/ch_1'))).toMatchObject({ ...charge, amount_refunded: 100 });
    expect((await ok(tenant.live('GET', '/v1/charges/ch_2'))).customer.name).toBe('Beltrano');
    expect((await feedOf(tenant.live)).at(-1).payload.data).toEqual({ id: 'kyc_1', status: 'approved' });

    expect((await tenant.publish('charge.created', { ...charge, ...personal })).outcome).toBe('duplicate');
    await tenant.publish(
      'charge.refunded',
      { ...charge, ...personal, refund: { ...refund, id: 'r2' } },
      { legacyData: { name } },
    );
    const dispute = { id: 'med_2', amount: 1, customer_name: name, charge_metadata: { bare } };
    await tenant.publish('med_case.created', { ...dispute, charge_id: 'ch_1' });
    await tenant.publish('med_case.updated', { ...dispute, status: 'closed' });
    await provider.send(pix, { ...pix, valor: '?' });
    await arauto.idle();
    expect(await tablesWith(arauto, pattern)).toEqual([]);
  });

  it('sends queued deliveries scrubbed, and lets one in flight finish without keeping its answer', async () => {
    const { name, document, pattern } = newPerson();
    const held = [];
    const [tenant, failing, slow] = await Promise.all([
      arauto.createTenant(),
      startReceiver(echo(500)),
      startReceiver((...exchange) => held.push(exchange)),
    ]);
    const events = ['charge.created', 'charge.paid', 'payment.completed'];
    await ok(arauto.admin('POST', `/admin/v1/tenants/${tenant.id}/endpoints`, { url: failing.url, events }));
    // Without its prefix, this id has the shape of a CNPJ.
    const charge = { id: 'ch_01JABCDEFGHJ42', amount: 1 };
    await tenant.publish('charge.paid', charge);
    await arauto.idle();
    await tenant.addEndpoint(slow.url, ['charge.created'], { adoptFailing: false });
    await tenant.publish('charge.created', { ...charge, customer: { name, document } });
    await Promise.all([slow.received(1), failing.received(3)]);
    expect((await ok(erase(tenant, { document }))).cancelledDeliveries).toBe(0);
    echo(200)(...held[0]);
    failing.answer = echo(200);
    await arauto.advance(5000);
    const outcomes = (await tenant.deliveries()).map((each) => `${each.eventType} ${each.cancelReason ?? each.status}`);
    expect(outcomes.sort()).toEqual([
      'charge.created DELIVERED',
      'charge.created DELIVERED',
      'charge.paid DELIVERED',
      'payment.completed DELIVERED',
    ]);
    expect(await tablesWith(arauto, pattern)).toEqual([]);
    expect(await tenant.stats()).toMatchObject({ DELIVERED: 4, total: 4 });
    expect(slow.requests).toHaveLength(1);
    expect(failing.requests.slice(3).filter(({ body }) => pattern.test(body))).toEqual([]);
  });

  it('finds a document wherever it was given', async () => {
    const { name, document, bare, pattern } = newPerson();
    const [tenant, provider] = await Promise.all([arauto.createTenant(), addProvider(arauto)]);
    await tenant.publish('charge.created', { id: 'nested', amount: 1, metadata: { buyer: { name, document } } });
    await tenant.publish('charge.paid', { id: 'legacy', amount: 1 }, { legacyData: { name, document } });
    await tenant.publish('charge.created', { id: 'test', amount: 1, customer: { name, document } }, { test: true });
    await tenant.publish('charge.created', { id: 'changed', amount: 1, customer: { name, document } });
    await tenant.publish('charge.paid', { id: 'changed', customer: { name: 'Beltrano', document: '00000000191' } });
    await tenant.publish('kyc.approved', { name, cpf: Number(bare) });
    await provider.send(
      { endToEndId: newId('E'), valor: '1.00', pagador: { cpf: document } },
      { pagador: { nome: name, cpf: document } },
    );
    await ok(erase(tenant, { document }));
    expect(await tracesOf(arauto, pattern)).toEqual([]);
  });

  it("reaches hundreds of one payer's charges among other people's", async () => {
    const [erased, kept] = [newPerson(), newPerson()];
    const tenant = await arauto.createTenant({ brand: 'standard' });
    const events = Array.from({ length: 480 }, (_, at) => {
      const { name, document } = at % 4 < 2 ? erased : kept;
      const data = { id: `ch_${at >> 1}`, amount: 1, customer: { name, document } };
      return { tenant: tenant.id, type: at % 2 ? 'charge.paid' : 'charge.created', data };
    });
    for (const type of ['charge.created', 'charge.paid'])
      await ok(arauto.admin('POST', '/admin/v1/events/batch', { events: events.filter((each) => each.type === type) }));
    expect(await ok(erase(tenant, { document: erased.document }))).toMatchObject({ resources: 120, events: 240 });
    expect(await tracesOf(arauto, erased.pattern)).toEqual([]);
    expect(await tablesWith(arauto, kept.pattern)).toEqual(['events', 'resources']);
  });

  it('keeps to its tenant, and refuses an unclear target', async () => {
    const { name, document, pattern } = newPerson();
    const [tenant, other] = await Promise.all([arauto.createTenant(), arauto.createTenant()]);
    await tenant.publish('charge.created', { id: 'ch_1', amount: 1, external_id: 'o-1', customer: { name, document } });
    for (const target of [{ document }, { resourceIds: ['ch_1'] }]) await ok(erase(other, target));
    await ok(erase(tenant, { resourceIds: ['o-1'] }));
    for (const target of [{}, { document: '***.456.789-**' }, { document, resourceIds: ['ch_1'] }])
      expect((await erase(tenant, target)).status).toBe(400);
    expect((await erase({ id: 'nobody' }, { document })).status).toBe(404);
    expect(await tablesWith(arauto, pattern)).toEqual(['events', 'resources']);
  });

  it('counts on a dry run, and then erases from all tenants', async () => {
    const { name, document, pattern } = newPerson();
    const [one, two, provider] = await Promise.all([
      arauto.createTenant(),
      arauto.createTenant({ brand: 'standard' }),
      addProvider(arauto),
    ]);
    for (const tenant of [one, two])
      await tenant.publish('charge.created', { id: 'ch_1', amount: 1, customer: { name, document } });
    await provider.send({ endToEndId: newId('E'), valor: '1.00', pagador: { cpf: document } });
    const eraseAll = (more) => arauto.admin('POST', '/admin/v1/erasures', { document, allTenants: true, ...more });
    const counts = { resources: 2, events: 2, pix: 1 };
    expect(await ok(eraseAll({ dryRun: true }))).toMatchObject({ ...counts, dryRun: true });
    for (const unclear of [
      { dry_run: true },
      { tenant: one.id },
      { allTenants: false },
      { document: undefined, resourceIds: ['ch_1'] },
    ])
      expect((await eraseAll(unclear)).status).toBe(400);
    expect(await tablesWith(arauto, pattern)).toEqual(['events', 'pix', 'resources']);
    expect(await ok(eraseAll())).toMatchObject(counts);
    expect(await tracesOf(arauto, pattern)).toEqual([]);
    expect(await ok(eraseAll())).toMatchObject({ resources: 0, events: 0, pix: 0 });
  });

  it('is finished by a repeat, wherever it was cut off', async () => {
    const { context } = arauto.server;
    const [tenant, receiver] = await Promise.all([
      arauto.createTenant({ brand: 'standard' }),
      startReceiver(echo(200)),
    ]);
    await tenant.addEndpoint(receiver.url, ['charge.paid', 'kyc.approved']);
    const key = await context.tenantCache.keyOf(tenant.id);
    let commits = 0;
    for (let isCutOff = true; isCutOff; commits++) {
      const { name, document, pattern } = newPerson();
      await tenant.publish('charge.paid', { id: `ch_${commits}`, amount: 1, customer: { name, document } });
      await tenant.publish('kyc.approved', { name, document });
      await arauto.idle();
      let left = commits;
      const write = (work) => (left-- > 0 ? context.store.write(work) : Promise.reject(new Error('Cut off')));
      const store = Object.assign(Object.create(context.store), { write });
      isCutOff = await eraseDirectly({ ...context, store }, SYSTEM_ACTOR, { tenant: key, document }).then(
        () => false,
        () => true,
      );
      await ok(erase(tenant, { document }));
      expect(await tablesWith(arauto, pattern), `after ${commits} commits`).toEqual([]);
    }
    expect(commits).toBeGreaterThan(5);
  });

  it('takes a payment that went to many endpoints in short steps', async () => {
    const { name, document, pattern } = newPerson();
    const { context } = arauto.server;
    const [tenant, receiver] = await Promise.all([
      arauto.createTenant({ brand: 'standard' }),
      startReceiver(echo(200)),
    ]);
    for (let at = 0; at < 60; at++)
      await tenant.addEndpoint(`${receiver.url}/${at}`, ['charge.created', 'charge.paid']);
    for (const type of ['charge.created', 'charge.paid'])
      await tenant.publish(type, { id: 'ch_1', amount: 1, customer: { name, document } });
    await arauto.idle();
    const answersLeft = async () =>
      (await arauto.sql(`SELECT position FROM attempts WHERE response_body LIKE '%${name}%'`)).length;
    const left = new Set([await answersLeft()]);
    const write = (work) => context.store.write(work).finally(async () => left.add(await answersLeft()));
    const store = Object.assign(Object.create(context.store), { write });
    await eraseDirectly({ ...context, store }, SYSTEM_ACTOR, {
      tenant: await context.tenantCache.keyOf(tenant.id),
      document,
    });
    expect([...left]).toEqual([120, 70, 20, 0]);
    expect(await tablesWith(arauto, pattern)).toEqual([]);
  });

  it("exports all of one person's data, in pages, and nobody else's", async () => {
    const [{ name, document, bare }, other] = [newPerson(), newPerson()];
    const [one, two, provider, receiver] = await Promise.all([
      arauto.createTenant({ brand: 'standard' }),
      arauto.createTenant({ brand: 'standard' }),
      addProvider(arauto),
      startReceiver(echo(200)),
    ]);
    await one.addEndpoint(receiver.url, ['charge.paid']);
    await one.publish('charge.paid', { id: 'ch_1', amount: 1, customer: { name, document } });
    await one.publish('med_case.created', { id: 'med_1', amount: 1, charge_id: 'ch_1' });
    await one.publish('charge.created', { id: 'changed', amount: 1, customer: { name, document } });
    await one.publish('charge.paid', { id: 'changed', customer: { name: other.name, document: other.document } });
    await provider.send({ endToEndId: newId('E'), valor: '1.00', pagador: { cpf: bare } });
    for (let at = 0; at < 10; at++)
      await two.publish('charge.created', {
        id: `ch_${at}`,
        amount: 1,
        metadata: { bare, filler: 'x'.repeat(240_000) },
      });
    await arauto.idle();
    const exported = (more) => ok(arauto.admin('POST', '/admin/v1/exports', { document, ...more }));

    const ofOne = await exported({ tenant: one.id });
    expect(ofOne.data.map(({ kind }) => kind).sort()).toEqual([
      'answer',
      'charge',
      'event',
      'event',
      'event',
      'med_case',
      'pix',
    ]);
    expect(ofOne.data.find(({ kind }) => kind === 'charge')).toMatchObject({
      tenant: one.id,
      content: { customer: { name } },
    });
    expect(JSON.stringify(ofOne)).not.toMatch(other.pattern);
    const first = await exported();
    const second = await exported({ cursor: first.nextCursor });
    const items = [...first.data, ...second.data].map(({ kind, tenant, id }) => `${kind} ${tenant} ${id}`);
    expect([items.length, new Set(items).size, second.nextCursor]).toEqual([27, 27, null]);
  });

  it('exports a Pix whose payer is masked, and the callbacks that name only the charge', async () => {
    const [{ name, document, bare }, other] = [newPerson(), newPerson()];
    const [tenant, provider] = await Promise.all([arauto.createTenant(), addProvider(arauto)]);
    const [own, shared, reference] = [newId('own'), newId('static'), newId('ref')];
    const charge = (id, data) => tenant.publish('charge.created', { id, amount: 100, customer: { document }, ...data });
    await charge('ch_1', { pix: { txid: own }, provider_reference: reference });
    await charge('ch_2', { pix: { txid: shared } });
    const unpaid = newId('unpaid');
    await charge('ch_3', { pix: { txid: unpaid } });
    const pixOf = (txid, nome, cpf) => ({
      endToEndId: newId('E'),
      txid,
      valor: '1.00',
      pagador: { nome, cpf: `***.${cpf.slice(3, 6)}.${cpf.slice(6, 9)}-**` },
    });
    await provider.send(pixOf(own, name, bare), pixOf(shared, other.name, other.bare));
    const notices = [{ about: own }, { about: reference }];
    const ofOther = [shared, unpaid].map((about) => ({ about, nome: other.name }));
    for (const body of [...notices, ...ofOther]) await ok(provider.call('POST', '', body));

    const { data } = await ok(arauto.admin('POST', '/admin/v1/exports', { document }));
    const contents = (wanted) => data.filter(({ kind }) => kind === wanted).map(({ content }) => content);
    expect(contents('pix')).toMatchObject([{ txid: own, payerName: name }]);
    expect(contents('callback').map(({ body }) => JSON.parse(body))).toEqual(expect.arrayContaining(notices));
    expect(JSON.stringify(data)).not.toMatch(other.pattern);
  });

  it("reaches an event that has outlived its payment's personal fields", async () => {
    const { name, document, pattern } = newPerson();
    const [tenant, receiver] = await Promise.all([arauto.createTenant(), startReceiver(500)]);
    await tenant.addEndpoint(receiver.url, ['charge.created']);
    await tenant.publish('charge.created', { id: 'ch_1', amount: 1, customer: { name, document } });
    await arauto.advance(91 * DAY_MS);
    expect(await tablesWith(arauto, pattern)).toEqual(['events']);
    await ok(erase(tenant, { document }));
    expect(await tracesOf(arauto, pattern)).toEqual([]);
  });
});
