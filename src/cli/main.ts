import { Command } from 'commander';
import { codeOf, messageOf, SetupError } from '../core/errors.js';
import { VERSION } from '../core/installation.js';
import { backupCommand, reencryptCommand } from './maintenance.js';
import { serveCommand } from './serve.js';
import { printable } from './terminal.js';

// An empty variable, as Compose passes one that is not set, counts as absent.
for (const [name, value] of Object.entries(process.env))
  if (name.startsWith('ARAUTO_') && !value?.trim()) delete process.env[name];

const program = new Command('arauto').description('Webhooks for payment gateways').version(VERSION);
for (const command of [serveCommand, backupCommand, reencryptCommand]) program.addCommand(command());

try {
  await program.parseAsync();
} catch (error) {
  // A system error, such as a folder that cannot be written, says all in its message. Anything else is our fault.
  if (!(error instanceof SetupError) && !/^(E[A-Z]+|SQLITE_\w+|STORE_UNAVAILABLE)$/.test(codeOf(error))) throw error;
  console.error(`arauto: ${printable(messageOf(error))}`);
  process.exitCode = 1;
}
