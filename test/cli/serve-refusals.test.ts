import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, it } from 'vitest';
import { ENCRYPTION_KEY, startArauto } from '../support/arauto.js';
import { runArauto } from '../support/process.js';
import { startReceiver } from '../support/receiver.js';
import { newFolder } from './folder.js';

/** The one line with which `serve` ends, having logged nothing. */
async function refusal(args, env = {}, cwd = newFolder()) {
  const { code, stdout, stderr } = await runArauto(['serve', '--port', '0', ...args], { env, cwd });
  expect([code, stdout, stderr.trim().split('\n').length], stderr).toEqual([1, '', 1]);
  return stderr;
}

it.each([
  [['--port', '70000'], {}, 'a whole number from 0 to 65535'],
  [['--role', 'api'], {}, '--role api needs PostgreSQL'],
  [['--database-url', 'mysql://shop:hunter2@127.0.0.1/x'], {}, 'arauto: --database-url must start with postgres://\n'],
  [['--database-url', 'postgres:///x'], {}, 'ARAUTO_ADMIN_KEY is required with PostgreSQL'],
  [['--config', 'absent.json'], {}, 'Cannot use the config file absent.json'],
  [[], { ARAUTO_PAUSED: 'maybe' }, 'ARAUTO_PAUSED must be true or false'],
  [[], { ARAUTO_LOG_LEVEL: 'loud' }, 'must be one of error, warn'],
  [[], { ARAUTO_ADMIN_KEY: 'short' }, 'ARAUTO_ADMIN_KEY must be 24 or more'],
])('refuses %j %j', async (args, env, message) => {
  expect(await refusal(args, env)).toContain(message);
});

it('refuses --dev off loopback before it makes or opens anything', async () => {
  const cwd = newFolder();
  // Were the host let through, the missing config would still keep it from listening there.
  const args = ['--host', '0.0.0.0', '--config', 'absent.json'];
  expect(await refusal(args, { ARAUTO_DEV: 'true' }, cwd)).toContain('--host must be a loopback address');
  expect(readdirSync(cwd)).toEqual([]);
});

it('names the field of a bad config', async () => {
  const config = join(newFolder(), 'arauto.json');
  writeFileSync(config, JSON.stringify({ brands: { acme: { dialect: 'moonip', timeoutSeconds: 'ten' } } }));
  expect(await refusal(['--config', config])).toContain('brands.acme.timeoutSeconds');
});

it('says that its port is taken', async () => {
  const { port } = new URL((await startReceiver()).url);
  expect(await refusal(['--port', port])).toContain('another program uses that port');
});

it('refuses a wrong encryption key, a config without a stored brand, and a newer database', async () => {
  const dataDir = newFolder();
  const arauto = await startArauto({ location: { dataDir }, config: { brands: { acme: { dialect: 'moonip' } } } });
  await arauto.createTenant({ id: 'shop', brand: 'acme' });
  await arauto.stop();
  const withKey = (key) => refusal(['--data-dir', dataDir], { ARAUTO_ENCRYPTION_KEY: key });

  expect(await withKey('00'.repeat(32))).toContain('Wrong encryption key');
  expect(await withKey(ENCRYPTION_KEY)).toContain('lacks the brand "acme", which the stored tenant shop has');
  new Database(join(dataDir, 'arauto.db')).exec('INSERT INTO migrations VALUES (999, 999)').close();
  expect(await withKey(ENCRYPTION_KEY)).toContain('needs a newer release');
});
