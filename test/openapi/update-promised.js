// Records the built server's API as promised-<version>.json. Run it at each release, so that the additions are protected
// too. The files of earlier releases never change: promised.json is that of 1.0.0.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnServer } from '../support/process.js';

const dataDir = mkdtempSync(join(tmpdir(), 'arauto-openapi-'));
const server = await spawnServer({ dataDir }, ['--paused']);
try {
  const document = await (await fetch(`${server.url}/openapi.json`)).json();
  writeFileSync(new URL(`promised-${document.info.version}.json`, import.meta.url), JSON.stringify(document));
} finally {
  await server.stop();
  rmSync(dataDir, { recursive: true });
}
