import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { newFolder } from '../cli/folder.js';
import { spawnArauto } from '../support/process.js';
import { CHECKOUT, expectWorkingDemo, pack, run, startDemo } from './installed.js';
import { withSqliteBinary } from './sqlite-binary.js';

const scratch = mkdtempSync(join(tmpdir(), 'arauto-install-'));
const repository = join(scratch, 'arauto');
const env = { npm_config_prefer_offline: 'true', npm_config_engine_strict: 'true' };
/**
 * What npm says of the machine's own npm settings, and of better-sqlite3: of its installer, of the variable that gives it
 * a binary here, and of its script.
 */
const NOT_OURS =
  /Unknown (user|env|global) config|deprecated prebuild-install@|better-sqlite3-local-prebuilds|install-scripts(?! +arauto@)/;

/** A repository of the checkout as it stands, uncommitted changes included. */
async function commitCheckout() {
  await run(scratch, ['git', 'init', '--bare', repository]);
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  const git = ['git', '--git-dir', repository, '--work-tree', '.', ...author];
  await run(CHECKOUT, [...git, 'add', '.']);
  await run(CHECKOUT, [...git, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Test']);
}

beforeAll(async () => {
  // A user's npm inherits only the registry from the one that runs these tests.
  for (const name of Object.keys(process.env).filter((each) => /^npm_(?!config_registry$)|^NODE_ENV$/.test(each)))
    delete process.env[name];
  Object.assign(env, await withSqliteBinary(scratch));
  await commitCheckout();
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

const SOURCES = {
  'a packed file': async () => join(scratch, (await pack(scratch)).filename),
  'a git URL': async () => `git+file://${repository}`,
};

describe(`on Node ${process.versions.node}`, () => {
  it.each(Object.keys(SOURCES))('installs into a project from %s', async (source) => {
    const project = newFolder();
    writeFileSync(join(project, 'package.json'), '{}');
    const { stderr } = await run(project, ['npm', 'install', await SOURCES[source]()], env);
    const ours = stderr.split('\n').filter((line) => line.startsWith('npm warn') && !NOT_OURS.test(line));
    // From git, the script that builds Arauto does run, and npm 11 names it.
    expect(ours.filter((line) => source !== 'a git URL' || !line.includes('(prepare:'))).toEqual([]);
    await expectWorkingDemo(startDemo(project, join(project, 'node_modules/.bin/arauto')));
  });

  it('installs globally from a packed file', async () => {
    const prefix = newFolder();
    await run(prefix, ['npm', 'install', '--global', '--prefix', prefix, await SOURCES['a packed file']()], env);
    await expectWorkingDemo(startDemo(prefix, join(prefix, 'bin/arauto')));
  });

  it('installs globally from a git URL once it is packed, and asks for that step', async () => {
    const source = await SOURCES['a git URL']();
    const install = (prefix, from) => run(prefix, ['npm', 'install', '--global', '--prefix', prefix, from], env);
    await expect(install(newFolder(), source)).rejects.toThrow('pack it first');
    const prefix = newFolder();
    await run(prefix, ['npm', 'pack', source], env);
    await install(prefix, `./${readdirSync(prefix)[0]}`);
    await expectWorkingDemo(startDemo(prefix, join(prefix, 'bin/arauto')));
  });

  it('starts in a fresh clone, installing and building once, and stops at SIGTERM', async () => {
    const clone = newFolder();
    await run(clone, ['git', 'clone', repository, '.']);
    const steps = async () => {
      const options = { cwd: clone, command: ['npm'], env: { ...env, ARAUTO_DATA_DIR: newFolder() } };
      const server = spawnArauto(['start', '--', '--port', '0'], options);
      await expectWorkingDemo(server).finally(() => server.child.kill('SIGTERM'));
      // This waits for the output to close, which a server that outlived npm would hold open.
      expect(await server.exited).toBe(0);
      return server.lines.flatMap((line) => /^Installing|^Building|EBADENGINE/.exec(line) ?? []);
    };
    expect(await steps()).toEqual(['Installing', 'Building']);
    expect(await steps()).toEqual([]);
  });
});
