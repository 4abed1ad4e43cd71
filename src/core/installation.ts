import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';

// This file lies two folders deep both in the source and in the build.

export const VERSION: string = createRequire(import.meta.url)('../../package.json').version;

export const PORTAL_FOLDER = fileURLToPath(new URL('../../dist/portal', import.meta.url));
