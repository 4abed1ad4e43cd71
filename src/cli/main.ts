import { Command } from 'commander';
import { codeOf, messageOf, SetupError } from '../core/errors.js';
import { VERSION } from '../core/installation.js';
import { printable } from './terminal.js';

const COMMANDS: Record<string, () => Promise<Command>> = {
  serve: async () => (await import('./serve.js')).serveCommand(),
  backup: async () => (await import('./maintenance.js')).backupCommand(),
  migrate: async () => (await import('./database.js')).migrateCommand(),
  copy: async () => (await import('./database.js')).copyCommand(),
  reencrypt: async () => (await import('./maintenance.js')).reencryptCommand(),
  relay: async () => (await import('./relay/command.js')).relayCommand(),
  listen: async () => (await import('./listen/command.js')).listenCommand(),
  trigger: async () => (await import('./trigger.js')).triggerCommand(),
  dialect: async () => (await import('./dialect.js')).dialectCommand(),
  check: async () => (await import('./check.js')).checkCommand(),
};

// An empty variable, as Compose passes one that is not set, counts as absent. So does what Kubernetes sets for a
// Service named arauto, such as ARAUTO_PORT=tcp://10.96.0.7:8470.
for (const [name, value] of Object.entries(process.env))
  if (name.startsWith('ARAUTO_') && /^\s*$|^tcp:\/\//.test(value ?? '')) delete process.env[name];

const program = new Command('arauto').description('Webhooks for payment gateways').version(VERSION);
// Only the command that is asked for is loaded, so that a merchant's tools start quickly. Help needs them all.
const asked = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
for (const [, load] of asked.length > 0 ? asked : Object.entries(COMMANDS)) program.addCommand(await load());

try {
  await program.parseAsync();
} catch (error) {
  // A system error, such as a folder that cannot be written, says all in its message. Anything else is our fault.
  if (!(error instanceof SetupError) && !/^(E[A-Z]+|SQLITE_\w+|STORE_UNAVAILABLE|DIALECT_FAILED)$/.test(codeOf(error)))
    throw error;
  console.error(`arauto: ${printable(messageOf(error))}`);
  process.exitCode = 1;
}
