import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { clientOf, ok } from '../support/arauto.js';
import { runArauto, spawnServer } from '../support/process.js';
import { runPrintedCurl } from './demo.js';
import { newFolder } from './folder.js';

async function serveDev(dataDir, args = [], env = {}) {
  const server = await spawnServer({ dataDir }, ['--dev', ...args], { env });
  onTestFinished(() => server.stop());
  return server;
}

const keyOf = async (server, name) => (await server.line(new RegExp(`${name} key +(\\S+)`)))[1];

it('prints a curl that is delivered once, and goes on working after a restart', async () => {
  const dataDir = newFolder();
  const first = await serveDev(dataDir);
  expect((await runPrintedCurl(first)).outcome).toBe('published');
  await first.line(/✔ verified charge\.paid/);
  await first.line(/"id":"ch_10442"/);
  expect((await runPrintedCurl(first)).outcome).toBe('duplicate');
  const stats = await ok(clientOf(first.url, await keyOf(first, 'Live'))('GET', '/v1/webhooks/stats'));
  expect(stats.DELIVERED).toBeGreaterThan(20);
  expect(await first.stop('SIGINT')).toBe(0);
  expect(first.lines.filter((line) => line.includes('✔ verified'))).toHaveLength(1);

  const second = await serveDev(dataDir);
  expect((await runPrintedCurl(second)).outcome).toBe('duplicate');
  await runArauto(['trigger', 'med-won', '--url', second.url, '--api-key', await keyOf(first, 'Test')]);
  await second.line(/✔ verified med\.resolved/);
});

it.each([
  [{ defaultBrand: 'acme', brands: { acme: { dialect: 'moneyfly', name: 'Acme' } } }, /✔ verified deposit\.paid/],
  [{ defaultBrand: 'standard' }, /✔ verified charge\.paid/],
])('verifies with the config %j', async (content, verified) => {
  const folder = newFolder();
  const config = join(folder, 'arauto.json');
  writeFileSync(config, JSON.stringify(content));
  const server = await serveDev(folder, ['--config', config], {
    ARAUTO_ADMIN_KEY: "it's-a-key-with-$HOME-and-a-quote",
  });
  expect((await runPrintedCurl(server)).outcome).toBe('published');
  await server.line(verified);
});
