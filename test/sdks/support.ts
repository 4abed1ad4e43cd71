import { execFile } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { ok, startArauto } from '../support/arauto.js';
import { runArauto, spawnArauto } from '../support/process.js';

export const SDKS = join(import.meta.dirname, '../../sdks');
export const VECTORS = JSON.parse(readFileSync(join(SDKS, 'signature-vectors.json'), 'utf8'));

/** One server for a file's tests, usable once they run. `env` tells an SDK's own tests where it is. */
export function sharedServer(options) {
  const arauto = {};
  beforeAll(async () => {
    Object.assign(arauto, await startArauto(options));
    arauto.env = { ARAUTO_URL: arauto.url, ARAUTO_ADMIN_KEY: arauto.adminKey };
  });
  afterAll(() => arauto.stop?.());
  return arauto;
}

/** Runs an SDK's own tests, and fails unless each route of the merchant's API gave them a success. */
export async function callingEveryRoute(arauto, runTests) {
  const { paths } = await ok(arauto.admin('GET', '/openapi.json'));
  const calls = [];
  const note = ({ request, response }) => {
    if (response.statusCode < 300) calls.push(`${request.method} ${request.url.split('?')[0]}`);
  };
  subscribe('http.server.response.finish', note);
  const result = await runTests().finally(() => unsubscribe('http.server.response.finish', note));
  const uncalled = Object.entries(paths)
    .filter(([path]) => path.startsWith('/v1/') && !path.includes('/inbound/'))
    .flatMap(([path, methods]) => Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`))
    .filter((route) => !calls.some((call) => new RegExp(`^${route.replace(/\{\w+\}/g, '[^/]+')}$`).test(call)));
  expect(uncalled, 'Give each of these routes a method, and call it in a test').toEqual([]);
  return result;
}

/** A folder outside the checkout. `removeWhen` is the hook that removes it. */
export function temporaryFolder(removeWhen = onTestFinished) {
  const folder = mkdtempSync(join(tmpdir(), 'arauto-sdk-'));
  removeWhen(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs a program that must succeed, and gives `{ stdout, stderr }`. */
export function run(program, args, { cwd, env } = {}) {
  return new Promise((resolve, reject) => {
    execFile(program, args, { cwd, env: { ...process.env, no_proxy: '*', ...env } }, (error, stdout, stderr) =>
      // Compilers report on stdout, which the error leaves out.
      error ? reject(new Error(`${error.message}\n${stdout}`)) : resolve({ stdout, stderr }),
    );
  });
}

/** Starts an example on a free port until the test ends. */
export async function startExample(command, secret, { cwd, env } = {}) {
  const example = spawnArauto([], { command, cwd, env: { ...env, WEBHOOK_SECRET: secret, PORT: '0' } });
  onTestFinished(() => example.stop());
  const [origin] = await example.line(/http:\/\/127\.0\.0\.1:[1-9]\d*/);
  return { ...example, url: `${origin}/webhooks` };
}

/** An example that books each paid charge as a row of `table`, in SQLite. */
export async function startExampleWithDatabase(command, secret, { cwd, env, table }) {
  const file = join(temporaryFolder(), 'receiver.sqlite');
  const example = await startExample(command, secret, { cwd, env: { ...env, DATABASE_FILE: file } });
  const database = new Database(file);
  onTestFinished(() => void database.close());
  return {
    ...example,
    booked: () => database.prepare(`SELECT charge_id FROM ${table}`).pluck().all(),
    /** Makes its work fail, and gives the function that mends it. */
    breakWork() {
      database.exec(`CREATE TRIGGER broken BEFORE INSERT ON ${table} BEGIN SELECT RAISE(ABORT, 'broken'); END`);
      return () => database.exec('DROP TRIGGER broken');
    },
  };
}

/** A tenant whose one endpoint is the example that `start(secret)` starts. */
async function openShop(arauto, start, brand, events) {
  const tenant = await arauto.createTenant({ brand });
  const secret = tenant.webhookSecret;
  const example = await start(secret);
  const endpoint = { url: example.url, events, secret, mode: 'all' };
  await ok(arauto.admin('POST', `/admin/v1/tenants/${tenant.id}/endpoints`, endpoint));
  const settled = (calling) => calling.then(arauto.idle);
  return {
    example,
    secret,
    stats: tenant.stats,
    payInSandbox: () => settled(ok(tenant.test('POST', '/v1/sandbox/scenarios/late-payment'))),
    pay: (id) => settled(tenant.publish('charge.paid', { id, amount: 1050 })),
    async replay(status, resourceId) {
      const replaying = tenant.live('POST', '/v1/webhooks/deliveries/replay-bulk', { status, resourceId });
      expect(await ok(replaying)).toMatchObject({ replayed: 1 });
      await arauto.idle();
    },
  };
}

/** What every example must do. `start(secret)` gives `{ url, booked() }`. */
export function itHasASoundExample(arauto, start) {
  it.each([
    ['moonip', ['charge.paid', 'kyc.approved'], ['timestamped', 'legacy']],
    ['moneyfly', ['deposit.paid'], ['timestamped']],
    ['standard', ['charge.paid'], ['standard']],
  ])('has an example that passes `arauto check` and books a live %s payment once', async (brand, events, schemes) => {
    const { example, secret, ...shop } = await openShop(arauto, start, brand, events);
    const flags = ['--secret', secret, '--brand', brand, '--events', events.join(), '--json'];
    const { code, stdout, stderr } = await runArauto(['check', example.url, ...flags]);
    expect(code, stdout + stderr).toBe(0);
    expect(new Set(JSON.parse(stdout).checks.map(({ scheme }) => scheme))).toEqual(new Set(schemes));

    await shop.payInSandbox();
    await shop.pay('ch_1');
    await shop.replay('DELIVERED', 'ch_1');
    expect(await shop.stats()).toMatchObject({ DELIVERED: 2, total: 2 });
    expect(await example.booked()).toEqual(['ch_1']);
  });
}

/** For an example that `startExampleWithDatabase` starts. */
export function itKeepsNoMarkOfFailedWork(arauto, start) {
  it('has an example that does the work on the retry when it failed the first time', async () => {
    const { example, ...shop } = await openShop(arauto, start, 'moneyfly', ['deposit.paid']);
    await shop.pay('ch_1');
    const mend = example.breakWork();
    await shop.pay('ch_2');
    expect(await shop.stats()).toMatchObject({ DELIVERED: 1, FAILED: 1 });
    mend();
    await shop.replay('FAILED', 'ch_2');
    expect(example.booked()).toEqual(['ch_1', 'ch_2']);
  });
}
