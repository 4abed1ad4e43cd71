import { readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { version } from '../../sdks/node/package.json';
import {
  itHasASoundExample,
  itKeepsNoMarkOfFailedWork,
  run,
  SDKS,
  sharedServer,
  startExampleWithDatabase,
  temporaryFolder,
} from './support.js';

const MODULES = join(SDKS, '../node_modules');

// Each expected error shows that a type is not `any`.
const CONSUMER = `
import { ArautoClient, ArautoOperatorClient, type Delivery, isEvent, parse } from 'arauto-sdk';

export async function main(adminKey: string | undefined, baseUrl: string): Promise<string> {
  const operator = new ArautoOperatorClient({ adminKey, baseUrl });
  const { keys } = await operator.tenants.create({ name: 'Loja' });
  const { sandbox, webhooks } = new ArautoClient({ apiKey: keys.test, baseUrl });
  const charge = await sandbox.payCharge((await sandbox.createCharge({ amount: 1050 })).id);
  const rows: Delivery[] = (await webhooks.events({ since: new Date(0), limit: 50 })).data;
  return [charge.status, rows.length, webhooks.verify('{}', new Headers(), 'secret')].join(' ');
}

export async function onlyChecked(client: ArautoClient, operator: ArautoOperatorClient, request: Request) {
  const event = parse(await request.arrayBuffer(), request.headers, ['old', 'new']);
  if (isEvent(event, 'charge.paid')) event.data.amount.toFixed();
  else if (isEvent(event, 'deposit.paid')) event.data.amount_cents.toFixed();
  else if (isEvent(event, 'invoice.issued')) event.data.anything;
  else event.type.toUpperCase();
  // @ts-expect-error
  if (isEvent(event, 'charge.paid')) event.data.amount.toUpperCase();
  // @ts-expect-error
  await client.webhooks.deliveries.list({ status: 'LOST' });
  (await client.webhooks.feed({ payload: 'text' })).data[0].payload.trim();
  for await (const { payload } of client.webhooks.iterateFeed()) payload.anything;
  (await client.webhooks.replays.start({ status: 'FAILED' })).id.trim();
  // @ts-expect-error
  (await client.webhooks.replays.start({ dryRun: true })).id.trim();
  await operator.events.publish({ tenant: 't', type: 'invoice.issued', data: { total: 1n } });
  // @ts-expect-error
  await operator.events.publish({ tenant: 't', type: 'charge.paid', data: { id: 'ch_1', amount: '10,50' } });
  // @ts-expect-error
  (await operator.tenants.create({ id: 'imported', name: 'Loja' })).keys.live;
}`;

describe('the packed Node SDK', () => {
  const arauto = sharedServer();
  const project = temporaryFolder(afterAll);
  const node = (...args) => run(process.execPath, args, { cwd: project });

  beforeAll(async () => {
    const env = {
      npm_config_cache: join(project, 'cache'),
      npm_config_offline: 'true',
      npm_config_update_notifier: 'false',
    };
    await run('npm', ['pack', '--pack-destination', project], {
      cwd: join(SDKS, 'node'),
      env,
    });
    writeFileSync(join(project, 'package.json'), '{}');
    await run('npm', ['install', '--no-audit', `./arauto-sdk-${version}.tgz`], { cwd: project, env });
  });

  it('holds only what a user needs, and brings no dependency', () => {
    const list = (path) => readdirSync(join(project, path)).filter((name) => !name.startsWith('.'));
    expect(list('node_modules')).toEqual(['arauto-sdk']);
    expect(list('node_modules/arauto-sdk').sort()).toEqual([
      'LICENSE',
      'README.md',
      'dist',
      'examples',
      'package.json',
    ]);
  });

  it('type-checks and runs from both ESM and CommonJS', async () => {
    for (const name of ['shop.mts', 'shop.cts']) writeFileSync(join(project, name), CONSUMER);
    const strictly = ['--strict', '--exactOptionalPropertyTypes', '--module', 'node16', '--target', 'es2022'];
    await node(join(MODULES, 'typescript/bin/tsc'), ...strictly, 'shop.mts', 'shop.cts');
    for (const name of ['./shop.mjs', './shop.cjs']) {
      const code = `import('${name}').then(({ main }) => main(...process.argv.slice(1))).then(console.log)`;
      expect(await node('-e', code, arauto.adminKey, arauto.url)).toEqual({ stdout: 'paid 0 false\n', stderr: '' });
    }
  });

  describe('with Express', () => {
    beforeAll(() => {
      for (const name of ['express', 'better-sqlite3'])
        symlinkSync(join(MODULES, name), join(project, 'node_modules', name));
    });
    const command = [process.execPath, 'node_modules/arauto-sdk/examples/receiver.mjs'];
    const start = (secret) => startExampleWithDatabase(command, secret, { cwd: project, table: 'payments' });
    itHasASoundExample(arauto, start);
    itKeepsNoMarkOfFailedWork(arauto, start);
  });
});
