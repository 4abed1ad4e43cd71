import { expect, it, onTestFinished, vi } from 'vitest';
import { deleteOldCallbacks, takeUnreadToAlert } from '../../src/store/callbacks.js';
import { connect } from '../providers/connected.js';
import { ok } from '../support/arauto.js';
import { newId, sharedArauto } from '../support/payments.js';
import { onBothDatabases } from '../support/programs.js';

const listOf = (length, make) => Array.from({ length }, (_, at) => make(at));
const times = (count, work) => Promise.all(listOf(count, work));
const refundOf = (at) => ({ id: `r${at}`, valor: '0.01', status: 'DEVOLVIDO' });

function spyOn(object, method) {
  const spy = vi.spyOn(object, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

/** Counts the calls of a method that are under way at once. */
function watchCalls(object, method) {
  const real = object[method];
  const calls = { now: 0, most: 0 };
  spyOn(object, method).mockImplementation(function (...input) {
    calls.most = Math.max(calls.most, ++calls.now);
    return real.apply(this, input).finally(() => calls.now--);
  });
  return calls;
}

/** Gives a function that tells the length of the longest text that this thread has parsed since. */
function watchParsing() {
  const parse = spyOn(JSON, 'parse');
  return () => parse.mock.calls.reduce((most, [text]) => Math.max(most, text?.length ?? 0), 0);
}

onBothDatabases('a flood', (database) => {
  const arauto = sharedArauto(database);
  const post = (path, body) => ok(arauto.admin('POST', `/admin/v1/${path}`, body));

  it("of one provider's items leaves the publisher's queue to others", async () => {
    const provider = await connect(arauto, 'pix');
    const commands = watchCalls(arauto.server.context.publisher, 'submit');
    await times(6, (callback) => provider.send({ pix: listOf(150, (at) => callback * 150 + at) }));
    expect(commands.most).toBeLessThanOrEqual(400);
    expect(await provider.kept()).toHaveLength(6);
  });

  it.each([
    ['previews', ({ test }) => test('POST', '/v1/webhooks/endpoints/preview', { url: arauto.url, events: ['*'] }), 200],
    ['replays', ({ test }) => test('POST', '/v1/webhooks/deliveries/replay-bulk', {}), 200],
    ['forged callbacks', (_, { post }) => post({}, '', { 'asaas-access-token': 'guess' }), 401],
    ['unreadable callbacks', (_, { post }) => post({ event: newId('X') }), 200],
  ])('of %s asks for one transaction at a time', async (_, send, status) => {
    const [tenant, provider] = [await arauto.createTenant(), await connect(arauto, 'asaas')];
    await arauto.idle();
    const writes = watchCalls(arauto.server.context.store, 'write');
    const answers = await times(30, () => send(tenant, provider));
    expect(answers.map((answer) => answer.status)).toEqual(Array(30).fill(status));
    // The other notes when the provider last called.
    expect(writes.most).toBeLessThanOrEqual(2);
  });

  it('of items about one Pix is kept unread, unless they only repeat each other', async () => {
    const provider = await connect(arauto, 'pix');
    const [pix, other] = listOf(2, () => ({ endToEndId: newId('E'), valor: '100.00' }));
    await provider.send({ pix: listOf(2000, () => ({ ...pix, devolucoes: [refundOf(0)] })) });
    expect(await provider.kept()).toEqual([]);
    const varied = listOf(1001, (at) => ({ ...pix, infoPagador: `${at}`, devolucoes: [refundOf(1)] }));
    await provider.send({ pix: [...varied, other] });
    expect(await provider.kept()).toMatchObject([
      { reason: expect.stringContaining('limit of 1000 items and refunds') },
    ]);
    expect(await provider.pix()).toMatchObject([
      { endToEndId: other.endToEndId },
      { endToEndId: pix.endToEndId, refunds: [{ id: 'r0' }] },
    ]);
  });

  it('of numbers in a callback is read, retried, exported and scrubbed on another thread', async () => {
    const provider = await connect(arauto, 'pix');
    const [id, document] = [newId('E'), '39053344705'];
    const bodyWith = (cpf) =>
      `{"pix":[{"endToEndId":"${id}","valor":1.10,"pagador":{"cpf":"${cpf}"}},{}],"amounts":[${Array(50_000).fill('1.0')}]}`;
    const longestParsed = watchParsing();
    await provider.send(Buffer.from(bodyWith(document)));
    expect(longestParsed()).toBeLessThan(10_000);
    expect(await provider.pix()).toContainEqual(expect.objectContaining({ endToEndId: id, amount: 110 }));
    const [kept] = await provider.kept();
    expect(await post(`callbacks/${kept.id}/retry`)).toMatchObject({ status: 'unread', reason: kept.reason });
    expect((await post('exports', { document })).data.at(-1).content.body).toBe(bodyWith(document).replace(',{}', ''));
    await post('erasures', { allTenants: true, document });
    expect(await provider.kept()).toMatchObject([{ body: bodyWith('***') }]);
    // The answers hold the body as one text. Parsed as JSON, with each decimal marked, it is several times as long.
    expect(longestParsed()).toBeLessThan(2 * kept.body.length);
    expect((await provider.post({ pix: Array(100_000).fill({}) })).body).toMatchObject({
      statusCode: 400,
      code: 'LIMIT_EXCEEDED',
      fieldErrors: { body: [expect.stringContaining('10000 items')] },
    });
  });

  it('of large charges that expire together takes several commits', async () => {
    const tenant = await arauto.createTenant();
    const [metadata, expires_at] = [{ note: 'x'.repeat(200_000) }, new Date(arauto.clock.now() + 1000).toISOString()];
    await times(20, () => ok(tenant.test('POST', '/v1/sandbox/charges', { amount: 100, metadata, expires_at })));
    const commits = spyOn(arauto.server.context.metrics.commitSeconds, 'startTimer');
    await arauto.advance(3000);
    expect(await arauto.sql("SELECT id FROM resources WHERE status = 'expired'")).toHaveLength(20);
    expect(commits.mock.calls.length).toBeGreaterThan(1);
  });

  it('of large unread callbacks is summed up in one alert, and later deleted, a few at a time', async () => {
    const provider = await connect(arauto, 'pix');
    for (const letter of 'abc') await provider.send({ text: letter.repeat(1_500_000) });
    const { store } = arauto.server.context;
    const takeOneStep = (transaction) => takeUnreadToAlert(transaction, provider.id, arauto.clock.now());
    const tried = store.write(async (transaction) => Promise.reject(await takeOneStep(transaction)));
    await expect(tried).rejects.toMatchObject({ taken: { length: 1 }, hasMore: true });
    await arauto.advance(1000);
    expect(await provider.alerts('callback.unread')).toMatchObject([{ count: 3 }]);
    for (const { id } of await arauto.sql(`SELECT id FROM callbacks WHERE provider = '${provider.id}'`))
      await post(`callbacks/${id}/dismiss`, { note: 'Noise' });
    expect(await store.write((transaction) => deleteOldCallbacks(transaction, arauto.clock.now() + 1, 100))).toBe(1);
  });

  it('of large reports in a batch is parsed one report at a time', async () => {
    const { id: tenant } = await arauto.createTenant();
    const reportOf = (length) => ({ tenant, type: 'kyc.approved', data: { text: 'x'.repeat(length) } });
    const longestParsed = watchParsing();
    const { results } = await post('events/batch', { events: [200_000, 2_000_000, 200_000].map(reportOf) });
    expect(results.map(({ outcome, error }) => error?.statusCode ?? outcome)).toEqual(['published', 413, 'published']);
    expect(longestParsed()).toBeLessThan(300_000);
  });
});
