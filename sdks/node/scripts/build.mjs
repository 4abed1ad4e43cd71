// Compiles the SDK. `npm pack` installs nothing, so in a fresh clone this installs the compiler first.
import { execSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';

/** Its output goes to stderr, because `npm pack` prints the file's name on stdout. @param {string} command */
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

process.chdir(join(import.meta.dirname, '..'));
if (!['.', '../..'].some((folder) => existsSync(join(folder, 'node_modules/typescript')))) {
  // The flags undo what the npm that started this script may have passed down.
  run('npm install --prefix . --include=dev --ignore-scripts --no-audit --no-fund --global=false --dry-run=false');
}
rmSync('dist', { recursive: true, force: true });
run('tsc');
