import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const newFolder = () => mkdtempSync(join(tmpdir(), 'arauto-bench-'));

export const removeFolder = (folder) => rmSync(folder, { recursive: true, force: true });

async function accepts(port) {
  const socket = connect(port, '127.0.0.1');
  const connected = await once(socket, 'connect').then(Boolean, () => false);
  socket.destroy();
  return connected;
}

/** Starts a program that logs to a file in `folder`. With a port, it waits until that is open. */
export async function startProgram([program, ...args], { folder, port, env }) {
  const log = openSync(join(folder, 'log'), 'a');
  const child = spawn(program, args, { stdio: ['ignore', log, 'inherit'], env: { ...process.env, ...env } });
  closeSync(log);
  const exited = once(child, 'exit');
  while (port && !(await accepts(port))) {
    if (child.exitCode !== null) throw new Error(`${args.join(' ')} ended at its start`);
    await sleep(50);
  }
  function stop(signal = 'SIGKILL') {
    child.kill(signal);
    return exited;
  }
  return { pid: child.pid, stop };
}

export const peakMemoryMb = (pid) =>
  (Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) * 1024) / 1e6;

/** Of all the process's threads. Linux counts in hundredths of a second. */
export function processorSeconds(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

/** The time that all the machine's processors have worked: in programs, in the kernel, and on interrupts. */
export function busySeconds() {
  const [user, nice, system, , , hard, soft] = readFileSync('/proc/stat', 'utf8').match(/\d+/g).map(Number);
  return (user + nice + system + hard + soft) / 100;
}
