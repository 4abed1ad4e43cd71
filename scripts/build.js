// Installs the dependencies if they are missing, and builds the server and the portal.
// With --if-stale it does nothing when no input has changed since the last build.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';

const INPUTS = ['src', 'portal', 'tsconfig.json', 'package-lock.json'];
const STAMP = 'dist/.inputs';

function run(program, args) {
  const { status } = spawnSync(program, args, {
    stdio: ['ignore', 2, 2],
    shell: program === 'npm' && process.platform === 'win32',
  });
  if (status !== 0) process.exit(status ?? 1);
}

const filesIn = (path) =>
  statSync(path).isDirectory() ? readdirSync(path).flatMap((name) => filesIn(join(path, name))) : [path];

function hashOfInputs() {
  const hash = createHash('sha256');
  for (const file of INPUTS.filter(existsSync).flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

process.chdir(join(import.meta.dirname, '..'));
// npm would link its temporary clone into the global folder, and then fail in a way that names no cause.
const { npm_config_global: isGlobal, npm_config_install_links: copiesLinks } = process.env;
if (isGlobal === 'true' && copiesLinks !== 'true' && basename(process.cwd()).startsWith('git-clone')) {
  console.error('To install Arauto globally from a git URL, pack it first: npm pack URL, then npm install -g FILE.');
  process.exit(1);
}
const inputs = hashOfInputs();
const isStale = () => !existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== inputs;
const mustBuild = !process.argv.includes('--if-stale') || isStale();
const mustInstall = !existsSync(mustBuild ? 'node_modules/typescript' : 'node_modules');
if (mustInstall) {
  console.error('Installing dependencies. Where SQLite has to be compiled, this takes a few minutes.');
  run('npm', ['ci', '--include=dev', '--no-audit', '--no-fund', '--global=false']);
}
// An install ends by running this script, so it has usually built already.
if (mustInstall ? isStale() : mustBuild) {
  console.error('Building Arauto.');
  rmSync('dist', { recursive: true, force: true });
  run(process.execPath, ['node_modules/typescript/bin/tsc']);
  cpSync('src/store/migrations', 'dist/store/migrations', { recursive: true, filter: (path) => !path.endsWith('.ts') });
  run(process.execPath, [
    'node_modules/vite/bin/vite.js',
    'build',
    '--config',
    'portal/vite.config.ts',
    '--logLevel',
    'warn',
  ]);
  writeFileSync(STAMP, inputs);
}
