// Rewrites promised.json from the built server. Run it at each release, so that the additions are protected too.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnServer } from '../support/process.js';

const dataDir = mkdtempSync(join(tmpdir(), 'arauto-openapi-'));
const server = await spawnServer({ dataDir }, ['--paused']);
try {
  const document = await (await fetch(`${server.url}/openapi.json`)).json();
  writeFileSync(new URL('promised.json', import.meta.url), JSON.stringify(document));
} finally {
  await server.stop();
  rmSync(dataDir, { recursive: true });
}
