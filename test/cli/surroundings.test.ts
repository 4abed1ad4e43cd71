import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { linkBase, listen } from '../../src/http/listener.js';
import { ADMIN_KEY, clientOf, ok } from '../support/arauto.js';
import { startForTest } from '../support/for-test.js';
import { freePort } from '../support/free-port.js';
import { until } from '../support/load.js';
import { BIN, runArauto, spawnServer } from '../support/process.js';
import { startReceiver } from '../support/receiver.js';
import { newFolder } from './folder.js';

it("starts among the variables that Kubernetes sets for Services with Arauto's name", async () => {
  const env = { ARAUTO_PORT: 'tcp://10.96.0.7:8470', ARAUTO_ADMIN_PORT: 'tcp://10.96.0.8:8471' };
  expect(await (await spawnServer({ dataDir: newFolder() }, [], { env })).stop()).toBe(0);
});

it.each([
  ['http://0.0.0.0:8470', 'http://127.0.0.1:8470'],
  ['http://[::]:8470', 'http://[::1]:8470'],
  ['http://10.0.0.0:80', 'http://10.0.0.0:80'],
])('makes links that open when it listens at %s', (url, base) => {
  expect(linkBase(url)).toBe(base);
});

it('gives portal links that open when it listens on every address', async () => {
  const arauto = await startForTest({
    listen: async (...asked) => {
      const listener = await listen(...asked);
      return { ...listener, url: listener.url.replace('127.0.0.1', '0.0.0.0') };
    },
  });
  expect(arauto.server.context.publicUrl()).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
});

it('refuses a used folder whose database is empty, missing or overwritten', async () => {
  const dataDir = newFolder();
  const serve = async (...args) => (await runArauto(['serve', '--port', '0', '--data-dir', dataDir, ...args])).stderr;
  // A first start that fails has made the keys, and must not be taken for a loss.
  expect(await serve('--allow-targets', 'nonsense')).toContain('nonsense');
  await (await spawnServer({ dataDir })).stop();
  const file = join(dataDir, 'arauto.db');
  writeFileSync(file, Buffer.alloc(8192, 0xff));
  expect(await serve()).toMatch(/^arauto: .*not a database.*restore arauto.db.*\n$/);
  truncateSync(file);
  expect(await serve()).toMatch(/arauto.db is empty. Restore a backup.*start anew/);
  rmSync(file);
  expect(await serve()).toMatch(/arauto.db is missing. Restore a backup/);
});

it('stops at SIGTERM although nobody reads its log', async () => {
  const port = await freePort();
  const args = ['serve', '--port', port, '--data-dir', newFolder(), '--allow-http', '--allow-targets', '127.0.0.1/32'];
  const child = spawn(process.execPath, [BIN, ...args], {
    env: { ARAUTO_ADMIN_KEY: ADMIN_KEY },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => child.kill('SIGKILL'));
  const admin = clientOf(`http://127.0.0.1:${port}`, ADMIN_KEY);
  expect(await until(() => admin('GET', '/healthz').catch(() => false))).toBe(true);
  const receiver = await startReceiver();
  await ok(admin('POST', '/admin/v1/tenants', { id: 'shop', name: 'Shop' }));
  await ok(admin('POST', '/admin/v1/tenants/shop/endpoints', { url: receiver.url, events: ['charge.paid'] }));
  // Each attempt logs a line, and these fill the pipe.
  for (let batch = 0; batch < 4; batch++) {
    const events = Array.from({ length: 500 }, (_, at) => ({
      tenant: 'shop',
      type: 'charge.paid',
      data: { id: `ch_${batch}_${at}`, amount: 1 },
    }));
    await ok(admin('POST', '/admin/v1/events/batch', { events }));
  }
  await receiver.received(2000);
  child.kill('SIGTERM');
  expect(await once(child, 'exit')).toEqual([0, null]);
});
