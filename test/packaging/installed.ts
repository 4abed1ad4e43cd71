import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { runPrintedCurl } from '../cli/demo.js';
import { spawnArauto } from '../support/process.js';

export const CHECKOUT = fileURLToPath(new URL('../..', import.meta.url));

export const run = (cwd, [program, ...args], env = {}) =>
  promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env } });

/** Packs the checkout into a folder, and gives npm's description of the file. */
export async function pack(folder, ...flags) {
  const { stdout } = await run(CHECKOUT, ['npm', 'pack', '--json', '--pack-destination', folder, ...flags]);
  return JSON.parse(stdout)[0];
}

export function startDemo(cwd, ...program) {
  const server = spawnArauto(['serve', '--dev', '--port', '0'], { cwd, command: program });
  onTestFinished(() => server.stop());
  return server;
}

/** Sees a running `serve --dev` deliver an event and serve its pages. */
export async function expectWorkingDemo(server) {
  expect((await runPrintedCurl(server)).outcome).toBe('published');
  await server.line(/verified charge\.paid/);

  const [, portal] = await server.line(/Portal +(\S+)/);
  const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(portal)).text());
  expect((await fetch(new URL(script, portal))).headers.get('content-type')).toContain('javascript');
  expect((await fetch(new URL('/docs', portal))).status).toBe(200);
}
