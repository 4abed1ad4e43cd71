import { cpSync, existsSync, mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { CHECKOUT, run } from './installed.js';

const PACKAGE = join(CHECKOUT, 'node_modules/better-sqlite3');
const CACHE = join(CHECKOUT, '.tools/prebuilds');

/** The folder of a better-sqlite3 that is built for this Node: the checkout's, or else a copy compiled in `scratch`. */
async function builtPackage(scratch) {
  const opening = run(CHECKOUT, [process.execPath, '-e', "require('better-sqlite3')()"]);
  if (await opening.catch(() => false)) return PACKAGE;
  const copy = join(scratch, 'better-sqlite3');
  cpSync(PACKAGE, copy, { recursive: true });
  // Unoptimised, it compiles several times faster.
  const env = { CFLAGS: '-O0', CXXFLAGS: '-O0', JOBS: '2', npm_config_nodedir: join(process.execPath, '../..') };
  await run(copy, ['npm', 'run', 'build-release'], env);
  return copy;
}

/**
 * Variables with which better-sqlite3's install script takes its binary from a folder, instead of downloading or
 * compiling it. The script still has to run, so an npm that skips it leaves an install that fails.
 */
export async function withSqliteBinary(scratch) {
  const { version } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'));
  const name = `better-sqlite3-v${version}-node-v${process.versions.modules}-${process.platform}-${process.arch}.tar.gz`;
  const archive = join(CACHE, name);
  if (!existsSync(archive)) {
    mkdirSync(CACHE, { recursive: true });
    await run(await builtPackage(scratch), ['tar', '-czf', `${archive}.partial`, 'build/Release/better_sqlite3.node']);
    renameSync(`${archive}.partial`, archive);
  }
  return { npm_config_better_sqlite3_local_prebuilds: CACHE };
}
