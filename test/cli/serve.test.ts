import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import {
  ADMIN_KEY,
  clientOf,
  ENCRYPTION_KEY,
  newLocation,
  ok,
  removeLocation,
  startArauto,
} from '../support/arauto.js';
import { freePort } from '../support/free-port.js';
import { runArauto, spawnArauto, spawnServer } from '../support/process.js';
import { describeWith, POSTGRES } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';
import { newFolder } from './folder.js';

const KEYS = { ARAUTO_ADMIN_KEY: ADMIN_KEY, ARAUTO_ENCRYPTION_KEY: ENCRYPTION_KEY };

const WAYS = {
  flags: (settings) => ({
    args: Object.entries(settings).flatMap(([name, value]) => (value === true ? `--${name}` : [`--${name}`, value])),
  }),
  variables: (settings) => ({
    env: Object.fromEntries(
      Object.entries(settings).map(([name, value]) => [`ARAUTO_${name.toUpperCase().replace('-', '_')}`, value]),
    ),
  }),
};

async function serveWith(way, settings) {
  const { args = [], env } = WAYS[way](settings);
  const server = spawnArauto(['serve', ...args], { env: { ...KEYS, ...env }, cwd: newFolder() });
  onTestFinished(() => server.stop());
  return JSON.parse((await server.line(/.*"listening".*/))[0]);
}

it.each(Object.keys(WAYS))('takes its settings from %s', async (way) => {
  const [folder, port, receiver] = [newFolder(), await freePort(), await startReceiver()];
  const config = join(folder, 'arauto.json');
  writeFileSync(config, JSON.stringify({ defaultBrand: 'moneyfly' }));
  const { url } = await serveWith(way, {
    host: '127.0.0.2',
    port: String(port),
    'data-dir': join(folder, 'data'),
    config,
    'public-url': 'https://hooks.example.com/',
    'allow-targets': '127.0.0.1/32, 127.0.0.3/32',
    'allow-http': true,
    paused: true,
  });
  expect(url).toBe(`http://127.0.0.2:${port}`);
  expect(statSync(join(folder, 'data/arauto.db')).size).toBeGreaterThan(0);
  const admin = clientOf(url, ADMIN_KEY);
  const { id, brand, keys } = await ok(admin('POST', '/admin/v1/tenants', { name: 'Loja' }));
  expect(brand).toBe('moneyfly');
  const link = await ok(admin('POST', `/admin/v1/tenants/${id}/portal-links`));
  expect(link.url).toMatch(/^https:\/\/hooks\.example\.com\/portal/);
  const live = clientOf(url, keys.live);
  const endpoint = await ok(live('POST', '/v1/webhooks/endpoints', { url: receiver.url, events: ['deposit.paid'] }));
  expect((await live('POST', `/v1/webhooks/endpoints/${endpoint.id}/test`)).body.code).toBe('PAUSED');
});

describeWith(POSTGRES, 'on PostgreSQL', () => {
  it.each(Object.keys(WAYS))('takes the database and the role from %s', async (way) => {
    const location = await newLocation('postgres');
    onTestFinished(() => removeLocation(location));
    const settings = { port: '0', 'database-url': location.databaseUrl, role: 'Worker' };
    const { url, database } = await serveWith(way, settings);
    expect(database).toBe('postgres');
    expect((await fetch(`${url}/readyz`)).status).toBe(200);
    expect((await clientOf(url, ADMIN_KEY)('GET', '/admin/v1/tenants')).status).toBe(404);
  });
});

it('makes private keys once, keeps its folder to itself, and is strict by default', async () => {
  const cwd = newFolder();
  const dataDir = join(cwd, '.arauto');
  const env = { ARAUTO_DEV: 'false', ARAUTO_ALLOW_HTTP: '0', ARAUTO_CONFIG: '' };
  const first = await spawnServer({ dataDir }, [], { env });
  onTestFinished(() => first.stop());
  for (const name of ['admin-key', 'encryption-key']) expect(statSync(join(dataDir, name)).mode & 0o777).toBe(0o600);
  const adminKey = readFileSync(join(dataDir, 'admin-key'), 'utf8').trim();
  const { keys } = await ok(clientOf(first.url, adminKey)('POST', '/admin/v1/tenants', { name: 'Loja' }));
  const endpoint = { url: (await startReceiver()).url, events: ['charge.paid'] };
  const refusal = await clientOf(first.url, keys.live)('POST', '/v1/webhooks/endpoints', endpoint);
  expect(refusal.body.code).toBe('HTTPS_REQUIRED');

  const second = await runArauto(['serve', '--port', '0'], { cwd });
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining('Another Arauto server is already using') });
  expect(await first.stop()).toBe(0);
  expect(first.lines.map((line) => JSON.parse(line)).at(-1)).toMatchObject({ level: 'info', msg: 'stopped' });
  expect(first.lines.join()).not.toContain(adminKey);

  const restarted = await spawnServer({ dataDir });
  onTestFinished(() => restarted.stop());
  await ok(clientOf(restarted.url, adminKey)('GET', '/admin/v1/tenants'));
});

it('finishes an attempt and a long poll before it stops', async () => {
  const dataDir = newFolder();
  const server = await spawnServer({ dataDir }, ['--allow-http', '--allow-targets', '127.0.0.1'], { env: KEYS });
  onTestFinished(() => server.stop());
  let held;
  const receiver = await startReceiver((response) => {
    held = response;
  });
  const admin = clientOf(server.url, ADMIN_KEY);
  const { id, keys } = await ok(admin('POST', '/admin/v1/tenants', { name: 'Loja' }));
  const poll = clientOf(server.url, keys.test)('GET', '/v1/webhooks/feed?after=now&wait=30');
  await ok(admin('POST', `/admin/v1/tenants/${id}/endpoints`, { url: receiver.url, events: ['charge.paid'] }));
  await ok(admin('POST', '/admin/v1/events', { tenant: id, type: 'charge.paid', data: { id: 'ch_1', amount: 100 } }));
  await receiver.received(1);

  server.child.kill('SIGINT');
  expect((await ok(poll)).data).toEqual([]);
  server.child.kill('SIGINT');
  held.end();
  expect(await server.exited).toBe(0);
  const reopened = await startArauto({ location: { dataDir }, paused: true });
  onTestFinished(() => reopened.stop());
  expect(await ok(clientOf(reopened.url, keys.live)('GET', '/v1/webhooks/stats'))).toMatchObject({ DELIVERED: 1 });
});
