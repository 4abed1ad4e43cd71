import { Command } from 'commander';
import { loadKeys } from '../config/keys.js';
import { SystemClock } from '../core/clock.js';
import { SetupError } from '../core/errors.js';
import { Keyring } from '../core/keyring.js';
import { reencrypt } from '../features/tenants/encryption.js';
import { backUp, requireDatabase } from '../store/sqlite/files.js';
import { openDriver, Store } from '../store/store.js';
import { databaseUrlOption, dataDirOf, dataDirOption, locationOf, type StoreFlags } from './options.js';
import { printable } from './terminal.js';

export const backupCommand = (): Command =>
  new Command('backup')
    .description('copy the SQLite database, while the server runs')
    .argument('<file>', 'the copy to make')
    .addOption(dataDirOption())
    .addOption(databaseUrlOption().hideHelp())
    .addHelpText('after', '\nExample:\n  arauto backup /backups/arauto-monday.db')
    .action((file: string, { dataDir, databaseUrl }: StoreFlags) => {
      if (databaseUrl) throw new SetupError('This command copies SQLite. Back PostgreSQL up with pg_dump.');
      backUp(dataDir, file);
      console.log(
        `Copied to ${file}. Its secrets open only with the encryption key, which it does not hold: keep that too.`,
      );
    });

export const reencryptCommand = (): Command =>
  new Command('reencrypt')
    .description('encrypt every stored secret with the first key of ARAUTO_ENCRYPTION_KEY')
    .addOption(dataDirOption())
    .addOption(databaseUrlOption())
    .addHelpText(
      'after',
      '\nWith SQLite, stop the server first.\n\nExample:\n  ARAUTO_ENCRYPTION_KEY=$NEW,$OLD arauto reencrypt',
    )
    .action(async (flags: StoreFlags) => {
      const location = locationOf(flags);
      const dataDir = dataDirOf(location);
      if (dataDir) requireDatabase(dataDir);
      const keyring = new Keyring(loadKeys('encryption', process.env, dataDir));
      const store = await Store.open(openDriver(location), { clock: new SystemClock(), keyring });
      const { changed, unreadable } = await reencrypt(store, keyring).finally(() => store.close());
      for (const { table, id } of unreadable)
        console.error(`Left the secret of ${printable(id)} in ${table}: it is damaged, or its key is not listed.`);
      console.log(`Encrypted ${changed} secrets anew. The older keys can now be taken off the list.`);
    });
