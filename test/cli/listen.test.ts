import { once } from 'node:events';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { encodeCursor } from '../../src/core/cursor.js';
import { ok, removeLocation, startArauto } from '../support/arauto.js';
import { makeCertificates } from '../support/certificates.js';
import { freePort } from '../support/free-port.js';
import { spawnArauto } from '../support/process.js';
import { describeWith } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { newFolder } from './folder.js';
import { SECRETS, verifies } from './merchant-receiver.js';

let arauto;
beforeAll(async () => {
  arauto = await startArauto({ config: { brands: { acme: { dialect: 'moneyfly', name: 'Acme' } } } });
});
afterAll(() => arauto.stop());

async function listen(key, forwardTo, { flags = [], home = newFolder(), url = arauto.url, variables = {} } = {}) {
  const env = { ARAUTO_URL: url, ARAUTO_API_KEY: key, XDG_STATE_HOME: home, ...variables };
  const listener = spawnArauto(['listen', '--forward-to', forwardTo, ...flags], { env });
  onTestFinished(() => listener.stop());
  const [, secret] = await listener.line(/secret(?:: |":")([^"]+)/);
  return { ...listener, secret, folder: join(home, 'arauto') };
}

const pay = async (tenant, id, test = true) =>
  (await tenant.publish('charge.paid', { id, amount: 100 }, { test })).events[0].id;
const chargeIds = ({ requests }) => requests.map(({ json }) => json.data.object.id);

it.each([
  ['moonip', 'x-moonip-signature', 'x-moonip-test'],
  ['acme', 'x-acme-signature', 'x-acme-test'],
  ['standard', 'webhook-signature', 'webhook-test'],
])('forwards the bytes that an endpoint of %s gets, signed with the printed secret', async (brand, header, mark) => {
  const tenant = await arauto.createTenant({ brand });
  const [endpoint, local] = [await startReceiver(), await startReceiver()];
  await tenant.addEndpoint(endpoint.url, [brand === 'acme' ? 'deposit.pending' : 'charge.created'], { mode: 'all' });
  const listener = await listen(tenant.keys.test, local.url);
  const metadata = '{"n":9007199254740993,"price":1.10,"7":"ação 🎉 \\u0000 \\ud800"}';
  await ok(tenant.test('POST', '/v1/sandbox/charges', `{"amount":100,"metadata":${metadata}}`));

  const [[forwarded], [delivered]] = [await local.received(1), await endpoint.received(1)];
  expect(forwarded.body).toBe(delivered.body);
  if (brand !== 'acme') expect(forwarded.body).toContain('"n":9007199254740993,"price":1.10');
  expect(Object.keys(forwarded.headers)).toEqual(Object.keys(delivered.headers));
  expect(forwarded.headers[mark]).toBe('true');
  expect(verifies(forwarded, listener.secret, { header })).toBe(true);
  await listener.line(/✔ 200 (charge.created|deposit.pending) +evt_/);
});

it('resumes in mid-page with the same secret, and skips nothing while the receiver is down', async () => {
  const tenant = await arauto.createTenant();
  const home = newFolder();
  const local = await startReceiver((response, { json }) =>
    response.writeHead({ ch_1: 500, ch_2: 503 }[json.data.object.id] ?? 200).end(),
  );
  await pay(tenant, 'ch_before');
  const first = await listen(tenant.keys.test, local.url, { home });
  const reports = ['ch_1', 'ch_2', 'ch_3'].map((id) => ({
    tenant: tenant.id,
    type: 'charge.paid',
    test: true,
    data: { id, amount: 100 },
  }));
  await ok(arauto.admin('POST', '/admin/v1/events/batch', { events: reports }));
  await first.line(/✘ 500 charge.paid/);
  await first.line(/Holding charge.paid .* HTTP 503/);
  expect(await first.stop('SIGINT')).toBe(0);
  expect(chargeIds(local).slice(0, 2)).toEqual(['ch_1', 'ch_2']);
  const [file] = readdirSync(first.folder).map((name) => join(first.folder, name));
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).not.toContain(tenant.keys.test);

  const paid = await pay(tenant, 'ch_4');
  const port = await freePort();
  const second = await listen(tenant.keys.test, `127.0.0.1:${port}`, { home });
  expect(second.secret).toBe(first.secret);
  await second.line(/Holding charge.paid .* Connection refused/);
  const ids = [];
  const late = createServer(({ headers }, response) => response.end(ids.push(headers['x-moonip-event-id']) && ''));
  await once(late.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => late.close());
  await second.line(new RegExp(paid));
  expect(ids).toEqual((await ok(tenant.test('GET', '/v1/webhooks/feed'))).data.slice(2).map(({ id }) => id));
});

it('forwards live events only with --live', async () => {
  const tenant = await arauto.createTenant();
  const [tests, both] = [await startReceiver(), await startReceiver()];
  const liveId = await pay(tenant, 'ch_live', false);
  await pay(tenant, 'ch_test');
  const [, listener] = await Promise.all([
    listen(tenant.keys.live, tests.url, { flags: ['--from', 'start'] }),
    listen(tenant.keys.live, both.url, { flags: ['--from', 'start', '--live', '--json', '--secret', SECRETS.moonip] }),
  ]);
  await Promise.all([tests.received(1), both.received(2), listener.line(new RegExp(liveId))]);
  expect([chargeIds(tests), chargeIds(both)]).toEqual([['ch_test'], ['ch_live', 'ch_test']]);
  expect(both.requests[0].headers).not.toHaveProperty('x-moonip-test');
  expect(verifies(both.requests[0], SECRETS.moonip)).toBe(true);
  expect(listener.lines.slice(0, 2).map((line) => JSON.parse(line))).toMatchObject([
    { kind: 'ready', live: true },
    { kind: 'forwarded', id: liveId, type: 'charge.paid', test: false, statusCode: 200 },
  ]);
});

it('starts from the oldest event when its place is gone, and ends when its key is revoked', async () => {
  const tenant = await arauto.createTenant();
  const { id, key } = await ok(arauto.admin('POST', `/admin/v1/tenants/${tenant.id}/keys`, { mode: 'test' }));
  const [home, local] = [newFolder(), await startReceiver()];
  const first = await listen(key, local.url, { home });
  await first.stop();
  const file = join(first.folder, readdirSync(first.folder)[0]);
  writeFileSync(file, JSON.stringify({ secret: first.secret, cursor: encodeCursor(2 ** 52), done: 3 }));
  await pay(tenant, 'ch_1');

  const second = await listen(key, local.url, { home });
  await second.line(/no longer has the place/);
  await local.received(1);
  expect(chargeIds(local)).toEqual(['ch_1']);
  await ok(arauto.admin('DELETE', `/admin/v1/tenants/${tenant.id}/keys/${id}`));
  expect(await second.exited).toBe(1);
  expect(second.lines.at(-1)).toContain('refused the key');
});

it('outlives a restart of the server', async () => {
  const before = await startArauto();
  const tenant = await before.createTenant();
  const local = await startReceiver();
  const listener = await listen(tenant.keys.test, local.url, { url: before.url });
  await before.stop({ keep: true });
  await listener.line(/Trying again/);
  const after = await startArauto({ location: before.location, port: Number(new URL(before.url).port) });
  onTestFinished(() => after.stop().then(() => removeLocation(before.location)));
  await pay(tenant, 'ch_1');
  await listener.line(/✔ 200 charge.paid/);
  expect(chargeIds(local)).toEqual(['ch_1']);
});

describeWith({ openssl: 'apt-get install openssl' }, 'a local receiver with a self-signed certificate', () => {
  it('is reached once NODE_EXTRA_CA_CERTS is set, as the message advises', async () => {
    const { key, selfSigned } = makeCertificates();
    const url = (await startReceiver(200, { tls: { key, cert: selfSigned } })).url.replace('shop.example', 'localhost');
    const file = join(newFolder(), 'local.pem');
    writeFileSync(file, selfSigned);
    const tenant = await arauto.createTenant();
    const distrusting = await listen(tenant.keys.test, url);
    const trusting = await listen(tenant.keys.test, url, { variables: { NODE_EXTRA_CA_CERTS: file } });
    await pay(tenant, 'ch_1');
    expect((await distrusting.line(/Holding.*/))[0]).toContain('Set NODE_EXTRA_CA_CERTS');
    await trusting.line(/✔ 200 charge.paid/);
  });
});
