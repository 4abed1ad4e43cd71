import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { PROVIDER_KINDS } from '../../src/providers/adapters.js';
import { clientOf, ok } from '../support/arauto.js';
import { newId, sharedArauto, typesOf } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';
import { connect, madeUnique } from './connected.js';
import { fuzzedBodies } from './mutations.js';
import { bodyOf, SENDERS } from './samples.js';

onBothDatabases("providers' callbacks", (database) => {
  const arauto = sharedArauto(database);
  const metrics = async () => (await arauto.admin('GET', '/metrics')).text;
  const act = (callback, action, body) => arauto.admin('POST', `/admin/v1/callbacks/${callback.id}/${action}`, body);

  it('are read at any suffix, with any Content-Type', async () => {
    const provider = await connect(arauto, 'pix');
    const ways = ['/pix', '//pix', '/rec', '/cobr/', '/a/b?c=/pix', '?ignorar=/pix'].map((suffix) => [suffix]);
    for (const type of ['application/json;;charset', 'json', 'text/plain', ''])
      ways.push(['', { 'content-type': type }]);
    for (const way of ways) await provider.send({ pix: [{ endToEndId: newId('E'), valor: '1.00' }] }, ...way);
    expect(await provider.pix()).toHaveLength(ways.length);
    expect((await provider.call('GET', '//cobr')).status).toBe(200);
    expect(await provider.kept()).toEqual([]);
  });

  it('get 401 without their proof, change nothing, and are summed up in an alert', async () => {
    const provider = await connect(arauto, 'asaas');
    const forge = () => provider.post(bodyOf('asaas', 'charge paid'), '', { 'asaas-access-token': 'guess' });
    expect(await forge()).toMatchObject({ status: 401, body: { code: 'CALLBACK_REJECTED' } });
    expect((await provider.call('POST', '')).status).toBe(200);
    await arauto.advance(1000);
    await Promise.all([forge(), forge(), forge()]);
    await arauto.advance(1000);
    expect(await provider.alerts('provider.rejected')).toMatchObject([{ count: 1 }]);
    await arauto.advance(60_000);
    expect(await provider.alerts('provider.rejected')).toMatchObject([{ count: 1 }, { count: 3 }]);
    expect(await provider.listed()).toMatchObject({ rejectedCallbacks: 4, lastCallbackAt: null, hasSecret: true });
    expect([await provider.pix(), await provider.kept()]).toEqual([[], []]);
  });

  it('are checked against a secret that is encrypted, can be rotated, and must suit the kind', async () => {
    const provider = await connect(arauto, 'pagbank');
    const next = SENDERS.pagbank();
    const patch = (fields) => arauto.admin('PATCH', provider.path, fields);
    const statuses = () =>
      Promise.all(
        [provider, next].map(async ({ headersFor }) => (await provider.post({}, '', headersFor('{}'))).status),
      );
    await ok(patch({ secret: [` ${next.secret}\n`, provider.secret] }));
    expect(await statuses()).toEqual([200, 200]);
    await ok(patch({ secret: next.secret }));
    expect(await ok(patch({ name: 'Outro', pixKeys: ['a@example.com'] }))).toMatchObject({ kind: 'pagbank' });
    expect(await statuses()).toEqual([401, 200]);
    const stored = [await arauto.sql('SELECT * FROM providers'), await arauto.sql('SELECT * FROM audit_entries')];
    expect(JSON.stringify([stored, await provider.listed(), arauto.logs])).not.toContain(next.secret);
    for (const unsuitable of [
      { kind: 'woovi' },
      { kind: 'pix' },
      { kind: 'pagarme', secret: 'no-password' },
      { kind: 'starkbank', secret: SENDERS.woovi().secret },
      { secret: ' ' },
      { secret: [] },
    ])
      expect((await patch(unsuitable)).body.fieldErrors).toEqual({ secret: [expect.stringMatching(/^must be /)] });
    expect(await ok(patch({ kind: 'pix', secret: null }))).toMatchObject({ hasSecret: false, name: 'Outro' });
  });

  it('come to a new URL after a rotation, and to the old one until its grace ends', async () => {
    const provider = await connect(arauto, 'pix');
    const rotate = (body) => ok(arauto.admin('POST', `${provider.path}/rotate-url`, body));
    const statusAt = async ({ url }) => (await clientOf(url)('POST', '/pix', { pix: [] })).status;
    const second = await rotate({ graceSeconds: 60 });
    expect([second.id, await statusAt(provider), await statusAt(second)]).toEqual([provider.id, 200, 200]);
    await arauto.advance(60_000);
    expect(await statusAt(provider)).toBe(404);
    const third = await rotate();
    expect([await statusAt(second), await statusAt(third)]).toEqual([404, 200]);
  });

  it('show in a metric when they stop coming', async () => {
    const provider = await connect(arauto, 'pix');
    const quiet = async () =>
      new RegExp(`quiet_seconds\\{provider="${provider.id}".* (\\d+)`).exec(await metrics())?.[1];
    await arauto.advance(5000);
    expect(await quiet()).toBe('5');
    await provider.send({ evento: 'teste_webhook' });
    expect((await provider.listed()).lastCallbackAt).toBe(new Date(arauto.clock.now()).toISOString());
    await arauto.advance(2000);
    expect(await quiet()).toBe('2');
    await ok(arauto.admin('DELETE', provider.path));
    expect(await quiet()).toBeUndefined();
  });

  it("in another kind's format are kept whole, once, and apply on retry when the kind is right", async () => {
    const [tenant, provider] = [await arauto.createTenant(), await connect(arauto, 'pix')];
    const body = madeUnique(bodyOf('woovi', 'charge paid'));
    await tenant.publish('charge.created', { id: 'ch_1', amount: 4990, pix: { txid: body.pix.transactionID } });
    await Promise.all([provider.send(body), provider.send(body), provider.send(body)]);
    await arauto.advance(1000);
    const [kept, ...others] = await provider.kept('unread');
    expect([kept.body, others, await provider.pix()]).toEqual([JSON.stringify(body), [], []]);
    expect(await provider.alerts('callback.unread')).toMatchObject([{ count: 1, callbackId: kept.id }]);
    expect(await ok(act(kept, 'retry'))).toMatchObject({ status: 'unread', reason: expect.stringContaining('kind') });
    await ok(arauto.admin('PATCH', provider.path, { kind: 'woovi' }));
    for (const retried of await Promise.all([act(kept, 'retry'), act(kept, 'retry')]))
      expect(retried.body).toMatchObject({ status: 'applied', reason: null });
    expect(await typesOf(tenant.live)).toEqual(['charge.created', 'charge.paid']);
    expect((await act(kept, 'dismiss', { note: 'Too late' })).status).toBe(409);
  });

  it('that are not JSON are kept byte for byte, listed by pages, and stay dismissed', async () => {
    const provider = await connect(arauto, 'pagbank');
    const bodies = [Buffer.from('notificationCode=ação'), gzipSync('{}'), Buffer.from('a\0b')];
    for (const bytes of bodies) await provider.send(bytes);
    const listed = [];
    for (let cursor = ''; cursor !== null; ) {
      const page = await ok(
        arauto.admin('GET', `/admin/v1/callbacks?provider=${provider.id}&limit=2&cursor=${cursor}`),
      );
      listed.unshift(...page.data.toReversed());
      cursor = page.nextCursor;
    }
    expect(listed.map(({ body, bodyEncoding }) => Buffer.from(body, bodyEncoding))).toEqual(bodies);
    expect((await act(listed[0], 'dismiss', { note: ' ' })).status).toBe(400);
    await ok(act(listed[0], 'dismiss', { note: 'A card' }));
    await ok(act(listed[0], 'dismiss', { note: 'Again' }));
    await provider.send(bodies[0]);
    await arauto.advance(1000);
    expect(await provider.kept('dismissed')).toMatchObject([{ resolution: { note: 'A card' } }]);
    expect(await provider.alerts('callback.unread')).toMatchObject([{ count: 2 }]);
    expect((await act({ id: 'cb_none' }, 'dismiss', { note: 'x' })).status).toBe(404);
  });

  it('of a revoked provider do not apply on retry', async () => {
    const provider = await connect(arauto, 'pix');
    await provider.send(madeUnique(bodyOf('celcoin', 'Pix received')));
    await ok(arauto.admin('PATCH', provider.path, { kind: 'celcoin' }));
    await ok(arauto.admin('DELETE', provider.path));
    expect((await ok(act((await provider.kept())[0], 'retry'))).reason).toContain('revoked');
    expect(await provider.pix()).toEqual([]);
  });

  it('past a limit are refused if they have too many items, and kept if a Pix has too many refunds', async () => {
    const provider = await connect(arauto, 'pix');
    for (const item of ['0', '{}']) {
      const { status, body } = await provider.post(Buffer.from(`{"pix":[${`${item},`.repeat(600_000)}0]}`));
      expect([status, body.message]).toEqual([400, expect.stringContaining('10000')]);
    }
    const devolucoes = Array.from({ length: 3000 }, (_, id) => ({ id, valor: '0.01', status: 'DEVOLVIDO' }));
    await provider.send({ pix: [{ endToEndId: newId('E'), valor: '100.00', devolucoes }] });
    expect(await provider.kept()).toMatchObject([{ reason: expect.stringContaining('500 refunds') }]);
  });

  it('are kept if they take a Pix past the limit of refunds that earlier ones had not reached', async () => {
    const provider = await connect(arauto, 'pix');
    const pix = { endToEndId: newId('E'), valor: '100.00' };
    for (const part of ['a', 'b']) {
      const devolucoes = Array.from({ length: 300 }, (_, at) => ({
        id: part + at,
        valor: '0.01',
        status: 'DEVOLVIDO',
      }));
      await provider.send({ pix: { ...pix, devolucoes } });
    }
    expect(await provider.kept()).toMatchObject([{ reason: expect.stringContaining('500 refunds') }]);
  });

  it("about a recurrence reach the backend once, which can read them but no others' bodies", async () => {
    const provider = await connect(arauto, 'pix');
    const body = bodyOf('pix', 'approved a recurrence');
    await Promise.all([provider.send(body, '/rec'), provider.send(body, '/rec'), provider.send({ unknown: 1 })]);
    const [event, ...others] = await provider.alerts('provider.callback');
    expect([event.items, others]).toEqual([[{ reference: body.recs[0].idRec, status: 'APROVADA' }], []]);
    const { key } = await ok(arauto.admin('POST', '/admin/v1/keys', { name: 'Backend', role: 'publisher' }));
    const read = (id) => clientOf(arauto.url, key)('GET', `/admin/v1/callbacks/${id}`);
    expect(await ok(read(event.callbackId))).toMatchObject({ status: 'forwarded', body: JSON.stringify(body) });
    expect((await read((await provider.kept('unread'))[0].id)).status).toBe(404);
  });

  it.each(PROVIDER_KINDS)('to %s are applied, counted or kept, however they are spoiled', async (kind) => {
    const provider = await connect(arauto, kind);
    const outcomes = async () =>
      Object.fromEntries(
        [...(await metrics()).matchAll(/callbacks_total\{outcome="(\w+)"\} (\d+)/g)].map((m) => m.slice(1)),
      );
    const bodies = new Map(fc.sample(fuzzedBodies(kind), { seed: 14, numRuns: 40 }).map((each) => [`${each}`, each]));
    const before = await outcomes();
    for (const bytes of bodies.values()) await provider.send(bytes);
    const after = await outcomes();
    const [applied, counted, unread, forwarded] = ['applied', 'counted', 'unread', 'forwarded'].map(
      (outcome) => after[outcome] - before[outcome],
    );
    expect(applied + counted + unread + forwarded).toBe(bodies.size);
    expect(await provider.kept()).toHaveLength(unread + forwarded);
    expect(Math.min(applied, unread, (await provider.pix()).length)).toBeGreaterThan(0);
  });
});
