import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const BIN = fileURLToPath(new URL('../../bin/arauto.js', import.meta.url));

/** This process's variables, without any that would configure Arauto. */
const cleanEnv = () => Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('ARAUTO_')));

/** Runs the built command to its end. */
export function runArauto(args, { env, cwd } = {}) {
  return new Promise((resolve) => {
    execFile(process.execPath, [BIN, ...args], { env: { ...cleanEnv(), ...env }, cwd }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

/** Starts the built command, or `command`. `line(pattern)` waits for a line of its output, and gives the match. */
export function spawnArauto(args, { env, cwd, command = [process.execPath, BIN] } = {}) {
  const child = spawn(command[0], [...command.slice(1), ...args], {
    env: { ...cleanEnv(), ...env },
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const lines = [];
  for (const stream of [child.stdout, child.stderr]) {
    createInterface(stream).on('line', (line) => {
      lines.push(line);
      child.emit('line');
    });
  }
  const exited = once(child, 'close').then(([code, signal]) => code ?? signal);
  return {
    child,
    lines,
    exited,
    async line(pattern) {
      for (let at = 0; ; at++) {
        while (at === lines.length) {
          const ended = await Promise.race([once(child, 'line').then(() => false), exited.then(() => true)]);
          if (ended && at === lines.length)
            throw new Error(`It ended without ${pattern}:\n${lines.slice(-20).join('\n')}`);
        }
        const match = pattern.exec(lines[at]);
        if (match) return match;
      }
    },
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
  };
}

/** `arauto serve` in a process of its own, on a free port unless `args` name one. Resolves once it listens. */
export async function spawnServer({ dataDir, databaseUrl }, args = [], options = {}) {
  const location = dataDir ? ['--data-dir', dataDir] : ['--database-url', databaseUrl];
  const server = spawnArauto(['serve', '--port', '0', ...location, ...args], options);
  const [, url] = await server.line(/"url":"([^"]+)".*"listening"/);
  return { ...server, url };
}
