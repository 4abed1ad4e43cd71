// Renames one of package.json's scripts: node scripts/rename-script.js OLD NEW
// An install from git needs `prepare`, to build. A packed file is already built, and npm warns whoever installs one that
// has that script, so it goes by another name from `prepack` to `postpack`.
import { readFileSync, writeFileSync } from 'node:fs';

const [oldName, newName] = process.argv.slice(2);
const file = new URL('../package.json', import.meta.url);
writeFileSync(file, readFileSync(file, 'utf8').replace(`"${oldName}":`, `"${newName}":`));
