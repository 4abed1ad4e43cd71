import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createConfig } from '../../src/config/config.js';
import { loggedHeaders } from '../../src/dialects/signing.js';
import { newFolder } from '../cli/folder.js';
import { ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { startForTest } from '../support/for-test.js';
import { merchantWithReceiver } from '../support/merchants.js';
import { addProvider, feedOf, newId, timelineOf } from '../support/payments.js';
import { runArauto } from '../support/process.js';
import { exampleFile, moduleFile } from './gateway.js';

const RENDER = "({ type }) => ({ name: type, body: '{}' })";
const withFunctions = (render, headers = '() => ({})') => `export default { render: ${render}, headers: ${headers} };`;
const configOf = (source) => ({ brands: { acme: { dialect: moduleFile(source) } } });

describe('start-up', () => {
  it.each([
    ['export default {', /acme\.mjs cannot be loaded/],
    ['export const render = () => null;', /acme\.mjs has no render function/],
    [withFunctions('() => null'), /sends nothing/],
    [withFunctions('() => {}'), /acme\.mjs failed in render, for charge\.created: it gave undefined/],
    [withFunctions("async () => { throw new Error('late'); }"), /must be synchronous/],
    [withFunctions("({ resource }) => ({ name: 'A', body: resource })"), /body is object, but must be text/],
    [withFunctions("() => ({ name: 'A\\nB', body: '' })"), /name must be text/],
    [
      withFunctions("({ resource }) => ({ name: 'A', body: resource.customer.name })"),
      /acme\.mjs failed in render, for charge\.created as an erasure leaves it: Cannot read/,
    ],
    [
      withFunctions("({ resource }) => ({ name: resource.metadata ? 'A' : 'B', body: '' })"),
      /gave B for an event that it had named A/,
    ],
    [
      withFunctions(RENDER, "() => ({ 'X-A': 'a\\r\\nX-B: b' })"),
      /failed in headers, for charge\.created: the header X-A has a line break/,
    ],
    [withFunctions(RENDER, "() => ({ 'content-LENGTH': '1' })"), /content-LENGTH is set by HTTP itself/],
    [withFunctions(RENDER, "() => ({ 'X A': '1' })"), /valid HTTP token/],
    [withFunctions(RENDER, "() => ({ 'X-A': '1', 'x-a': '2' })"), /given twice/],
    [withFunctions(RENDER, '() => new Headers()'), /plain object/],
    [withFunctions(RENDER, '({ secrets }) => { throw new Error(secrets[0]); }'), /charge\.created: \*\*\*$/],
  ])('refuses %s', (source, message) => expect(createConfig(configOf(source))).rejects.toThrow(message));

  it('finds the names of other payment methods and of partial refunds, and how the dialect signs', async () => {
    const render = `({ type, resource }) => {
      if (resource.payment_method === 'card') throw new Error('No cards here');
      if (type === 'charge.refunded') return { name: resource.status === 'refunded' ? 'TOTAL' : 'PARCIAL', body: '' };
      return type === 'charge.paid' ? { name: resource.payment_method === 'boleto' ? 'BOLETO' : 'PIX', body: '' } : null;
    }`;
    const headers = `({ secrets, test }) => ({
      Nonce: Math.random(), Authorization: 'Basic ' + btoa(secrets[0]), Sandbox: test ? 'yes' : undefined })`;
    const { catalog, signing } = (await createConfig(configOf(withFunctions(render, headers)))).brands.get('acme');
    expect([...catalog.keys()]).toEqual(['PIX', 'TOTAL', 'PARCIAL', 'BOLETO']);
    expect(signing).toEqual({
      signatureHeaders: ['Authorization'],
      tokenHeaders: ['Authorization'],
      signsTime: false,
      testHeader: 'Sandbox',
    });
  });

  it("finds the name of each dispute's outcome, and one whose variant fails only after an erasure", async () => {
    const render = `({ type, resource }) => {
      if (type === 'med.resolved') return { name: resource.money_outcome, body: '' };
      return resource.payment_method === 'boleto' ? { name: 'BOLETO', body: resource.customer.name } : null;
    }`;
    const { catalog } = (await createConfig(configOf(withFunctions(render)))).brands.get('acme');
    expect([...catalog.keys()]).toEqual(['refunded_to_merchant', 'BOLETO', 'closed_without_refund', 'lost']);
  });

  it('finds the tokens that only some attempts carry, so that no log shows them', async () => {
    const headers = `({ name, test, secrets: [newest, old] }) => ({
      Live: test ? undefined : newest, Old: old && btoa(old), Payout: name === 'payout.paid' ? newest : undefined, Name: name })`;
    const brand = (await createConfig(configOf(withFunctions(RENDER, headers)))).brands.get('acme');
    const message = { name: 'payout.paid', body: '{}', test: false, nowMs: 0, secret: 'nova', oldSecret: 'velha' };
    expect(loggedHeaders(brand.signing, brand.signer(message), message)).toMatchObject({
      Live: '***',
      Old: '***',
      Payout: '***',
      Name: 'payout.paid',
    });
  });
});

it('gives the bytes of the standard dialect, when that is written as a module', async () => {
  const source = `import { createHmac } from 'node:crypto';
    export default {
      render: ({ type, occurredAt, resource, refund }) =>
        ({ name: type, body: JSON.stringify({ type, timestamp: occurredAt, data: { ...resource, refund } }) }),
      headers({ body, eventId, timestamp, secrets }) {
        const hmac = createHmac('sha256', Buffer.from(secrets[0].slice(6), 'base64'));
        const signature = hmac.update([eventId, timestamp, body].join('.')).digest('base64');
        return { 'webhook-id': eventId, 'webhook-timestamp': timestamp, 'webhook-signature': 'v1,' + signature };
      },
    };`;
  const metadata = '{"zz":9007199254740993,"10":1.10,"2":["ação 🎉 \\u0000 \\ud800"]}';
  const line = (type, id, more = '') =>
    `{"type":"charge.${type}","occurredAt":"2026-07-23T14:31:00Z","data":{"id":"${id}","amount":1000,"metadata":${metadata}${more}}}`;
  const reports = join(newFolder(), 'reports.jsonl');
  const lines = [
    ...['created', 'expired', 'paid'].map((type) => line(type, 'ch_1')),
    line('refunded', 'ch_1', ',"refund":{"id":"re_1","amount":400}'),
    line('failed', 'ch_2'),
    line('cancelled', 'ch_3'),
  ];
  writeFileSync(reports, lines.join('\r\n'));
  const flags = ['--reports', reports, '--secret', 'whsec_c2VncmVkbw==', '--timestamp', '1784817060'];
  const [builtIn, own] = await Promise.all(
    ['standard', moduleFile(source)].map((file) => runArauto(['dialect', file, ...flags])),
  );
  expect(own).toEqual(builtIn);
  expect(own.stdout.split(metadata)).toHaveLength(lines.length + 1);
});

it('prints each sample, and names a bad report without stopping', async () => {
  const samples = await runArauto(['dialect', exampleFile('form'), '--secret', 'senha']);
  expect(samples.stdout).toMatch(
    /^# pago \(charge.paid\)\n.*X-Exemplo-Token: senha\n\nnotificacao=evt_\w+&evento=pago&/s,
  );

  const reports = join(newFolder(), 'reports.jsonl');
  const paid = { tenant: 'shop', type: 'charge.paid', eventId: 'n_77', data: { id: 'ch_1', amount: 5, boleto: {} } };
  writeFileSync(reports, ['{"type":"charge.payed","data":{}}', JSON.stringify(paid)].join('\n'));
  const { code, stdout, stderr } = await runArauto(['dialect', exampleFile('form'), '--reports', reports, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({
    name: 'pago',
    body: expect.stringMatching(/^notificacao=n_77&.*valor=0.05/),
  });
  expect(stderr).toMatch(/line 1: type must be one of.*\n.*line 2: dropped boleto/);
  expect(code).toBe(1);
});

it("prints a MED case with its charge's metadata, as a server sends it", async () => {
  const reports = join(newFolder(), 'reports.jsonl');
  const charge = { type: 'charge.paid', data: { id: 'ch_1', amount: 5, metadata: { order: 7 } } };
  const medCase = { type: 'med_case.created', data: { id: 'med_1', amount: 5, charge_id: 'ch_1' } };
  writeFileSync(reports, [charge, medCase].map((each) => JSON.stringify(each)).join('\n'));
  const { stdout } = await runArauto(['dialect', 'standard', '--reports', reports]);
  expect(stdout).toContain('"charge_metadata":{"order":7}');
});

it("prints with the config's brand and extra fields", async () => {
  const file = moduleFile(
    withFunctions('({ type, resource }) => ({ name: type, body: String(resource.boleto?.line) })'),
  );
  const cwd = dirname(file);
  const config = { brands: { acme: { dialect: './acme.mjs', name: 'Acme' } }, extraFields: { charge: ['boleto'] } };
  writeFileSync(join(cwd, 'arauto.json'), JSON.stringify(config));
  writeFileSync(
    join(cwd, 'sent.jsonl'),
    '{"type":"charge.paid","data":{"id":"ch_1","amount":1,"boleto":{"line":"0019"}}}',
  );
  const { stdout } = await runArauto(
    ['dialect', 'acme.mjs', '--config', 'arauto.json', '--reports', 'sent.jsonl', '--json'],
    { cwd },
  );
  expect(JSON.parse(stdout)).toMatchObject({ headers: { 'User-Agent': 'Acme-Webhooks/1.0' }, body: '0019' });
});

describe.each(['sqlite', 'postgres'])('a module that fails later, on %s', (database) => {
  /** `faults.render` and `faults.headers` make that function throw for the charge with that id. */
  async function start() {
    const faults = {};
    const name = `faults_${crypto.randomUUID()}`;
    globalThis[name] = faults;
    const source = withFunctions(
      `({ type, resource }) => {
        if (globalThis['${name}'].render === resource.id) throw new Error('No such bank');
        return { name: resource.payment_method === 'ted' ? 'TED' : type, body: JSON.stringify(resource) };
      }`,
      `({ body }) => {
        if (globalThis['${name}'].headers === JSON.parse(body).id) throw new Error('No such key');
        return {};
      }`,
    );
    const arauto = await startForTest({ database, clock: new TestClock(), config: configOf(source) });
    const operator = (method, path) => arauto.admin(method, path, undefined, { 'X-Arauto-Tenant': 'operator' });
    const alerts = async () =>
      (await feedOf(operator)).filter(({ type }) => type === 'dialect.failed').map(({ payload }) => payload.data);
    const merchant = await merchantWithReceiver(arauto, { brand: 'acme' });
    const arrived = () => merchant.receiver.requests.map(({ json }) => `${json.id} ${json.status}`);
    return { arauto, faults, alerts, merchant, arrived };
  }

  it('refuses that one report, stores nothing of it, and alerts once', async () => {
    const { arauto, faults, alerts, merchant, arrived } = await start();
    faults.render = 'ch_bad';
    const report = (id) => ({
      tenant: merchant.id,
      type: 'charge.paid',
      data: { id, amount: 1, pix: { txid: 'shared' } },
    });
    const { results } = await ok(
      arauto.admin('POST', '/admin/v1/events/batch', { events: ['ch_bad', 'ch_good'].map(report) }),
    );
    expect(results).toMatchObject([{ error: { code: 'DIALECT_FAILED' } }, { outcome: 'published' }]);
    expect(results[1].dropped).toBeUndefined();
    expect((await merchant.report('charge.paid', { id: 'ch_bad', amount: 1 })).body).toMatchObject({
      statusCode: 500,
      message: expect.stringMatching(/acme\.mjs failed in render, for charge\.paid: No such bank/),
    });
    expect((await merchant.live('GET', '/v1/charges/ch_bad')).status).toBe(404);
    await arauto.advance(1000);
    expect(await alerts()).toMatchObject([{ brand: 'acme', event: 'charge.paid', cause: 'No such bank', count: 2 }]);
    expect(arrived()).toEqual(['ch_good paid']);
  });

  it('expires the other charges, and that one when the module is mended', async () => {
    const { arauto, faults, merchant, arrived } = await start();
    const expires_at = new Date(arauto.server.context.clock.now() + 5000).toISOString();
    for (const id of ['ch_bad', 'ch_good']) await merchant.publish('charge.created', { id, amount: 1, expires_at });
    faults.render = 'ch_bad';
    await arauto.advance(60_000);
    expect(arrived().slice(2)).toEqual(['ch_good expired']);
    faults.render = undefined;
    await arauto.advance(120_000);
    expect(arrived().slice(3)).toEqual(['ch_bad expired']);
  });

  it("tells a merchant nothing of the module, and keeps its error out of the payment's timeline", async () => {
    const { arauto, faults, merchant } = await start();
    const { id } = await ok(merchant.test('POST', '/v1/sandbox/charges', { amount: 1 }));
    faults.render = id;
    const { body, text } = await merchant.test('POST', `/v1/sandbox/charges/${id}/pay`);
    expect(body.code).toBe('DIALECT_FAILED');
    expect(text).not.toMatch(/acme|bank/);
    expect(await timelineOf(arauto, merchant, id)).toMatchObject([{ state: { status: 'pending' }, refused: [] }]);
  });

  it('keeps a callback as unread, and applies it on a retry', async () => {
    const { arauto, faults, merchant, arrived } = await start();
    const provider = await addProvider(arauto);
    await merchant.publish('charge.created', { id: 'ch_bad', amount: 100, pix: { txid: 'order1' } });
    faults.render = 'ch_bad';
    await provider.send({ endToEndId: newId('E'), txid: 'order1', valor: '1.00' });
    const [unread] = (await ok(arauto.admin('GET', '/admin/v1/callbacks?status=unread'))).data;
    faults.render = undefined;
    await ok(arauto.admin('POST', `/admin/v1/callbacks/${unread.id}/retry`));
    await arauto.idle();
    expect(arrived()).toEqual(['ch_bad pending', 'ch_bad paid']);
  });

  it('publishes an event under a name that nobody can subscribe to, and alerts', async () => {
    const { arauto, alerts, merchant } = await start();
    await merchant.publish('charge.paid', { id: 'ch_1', amount: 1, payment_method: 'ted' });
    await arauto.advance(1000);
    expect(await feedOf(merchant.live)).toMatchObject([{ type: 'TED' }]);
    expect(await alerts()).toMatchObject([{ event: 'charge.paid', cause: expect.stringContaining('the name TED') }]);
  });

  it('uses no attempt when headers throws', async () => {
    const { arauto, faults, alerts, merchant, arrived } = await start();
    faults.headers = 'ch_bad';
    await merchant.pay('ch_bad');
    await merchant.pay('ch_good');
    await arauto.advance(1000);
    expect(arrived()).toEqual(['ch_good paid']);
    expect(await merchant.deliveries('resourceId=ch_bad')).toMatchObject([{ status: 'PENDING', attempts: 0 }]);
    expect(await alerts()).toMatchObject([{ function: 'headers', cause: 'No such key' }]);
    faults.headers = undefined;
    await arauto.advance(60_000);
    expect(await merchant.deliveries('resourceId=ch_bad')).toMatchObject([{ status: 'DELIVERED', attempts: 1 }]);
  });

  it('erases all the same, and holds the delivery until it can be rendered', async () => {
    const { arauto, faults, alerts, merchant } = await start();
    merchant.receiver.answer = 503;
    await merchant.arrivalsOf('charge.paid', { id: 'ch_1', amount: 1, customer: { name: 'Apagada' } });
    faults.render = 'ch_1';
    merchant.receiver.answer = 200;
    await ok(arauto.admin('POST', '/admin/v1/erasures', { tenant: merchant.id, resourceIds: ['ch_1'] }));
    await arauto.advance(60_000);
    expect(await merchant.deliveries()).toMatchObject([{ attempts: 1, payload: { withheld: expect.any(String) } }]);
    expect(await alerts()).toContainEqual(expect.objectContaining({ function: 'render', afterErasure: true }));
    faults.render = undefined;
    await arauto.advance(60_000);
    await arauto.advance(60_000);
    expect(merchant.receiver.requests.map(({ json }) => [json.id, json.customer?.name])).toEqual([
      ['ch_1', 'Apagada'],
      ['ch_1', undefined],
    ]);
  });
});
