// Writes src/*.generated.ts from the OpenAPI document of a throwaway server.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnServer } from '../../../test/support/process.js';
import { typescriptOf } from './typescript-of.mjs';

const dataDir = mkdtempSync(join(tmpdir(), 'arauto-generate-'));
const server = await spawnServer({ dataDir });
try {
  const response = await fetch(`${server.url}/openapi.json`);
  for (const [path, text] of typescriptOf(await response.json())) writeFileSync(path, text);
} finally {
  await server.stop();
  rmSync(dataDir, { recursive: true });
}
