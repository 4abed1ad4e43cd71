import { exec } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs the curl that `serve --dev` printed, in a shell, and gives its answer. */
export async function runPrintedCurl(server) {
  const [command] = await server.line(/^curl .*/);
  return JSON.parse((await promisify(exec)(command)).stdout);
}
