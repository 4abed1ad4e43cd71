import { Command, Option } from 'commander';
import { loadKeys } from '../config/keys.js';
import { randomHex } from '../core/ids.js';
import { Keyring } from '../core/keyring.js';
import { copyDatabase } from '../store/copy.js';
import type { Driver, Reader } from '../store/driver.js';
import { MIGRATIONS } from '../store/migrations/formats.js';
import { migrate, refuseUnfinishedCopy, storedFormat } from '../store/migrations/migrate.js';
import { openFailure } from '../store/open-failure.js';
import { readSqlite } from '../store/sqlite/driver.js';
import { hasDatabase, prepareDataDir, requireDatabase } from '../store/sqlite/files.js';
import { openDriver, type StoreLocation } from '../store/store.js';
import { createLog } from './log.js';
import { databaseUrlOption, dataDirOf, dataDirOption, locationOf, type StoreFlags } from './options.js';

const NEWEST = MIGRATIONS.length;

async function using<Opened extends Pick<Driver, 'close'>, Result>(
  opening: Promise<Opened>,
  work: (opened: Opened) => Promise<Result>,
): Promise<Result> {
  try {
    const opened = await opening;
    return await work(opened).finally(() => opened.close());
  } catch (error) {
    throw openFailure(error);
  }
}

/** Changes nothing, so a server may be running. */
async function formatAt(location: StoreLocation): Promise<number> {
  const read = ({ reader }: { reader: Reader }) => refuseUnfinishedCopy(reader).then(() => storedFormat(reader));
  if ('databaseUrl' in location) return using(openDriver(location), read);
  return hasDatabase(location.dataDir) ? using(readSqlite(location.dataDir), read) : 0;
}

/** Only a migration of stored data seals anything, so otherwise no key is asked for. */
const keyringFor = (format: number, dataDir: string | undefined): Keyring =>
  new Keyring(format > 0 && format < NEWEST ? loadKeys('encryption', process.env, dataDir) : [randomHex(32)]);

function whatIsDue(format: number): string {
  if (format >= NEWEST) return `The database is up to date, at format ${format}. No migration is due.`;
  if (format === 0) return `The database is empty. The tables of format ${NEWEST} are due.`;
  const stop = MIGRATIONS.slice(format).some(({ oldestUsable }) => oldestUsable > format);
  return `The database has format ${format}. A migration to format ${NEWEST} is due. ${stop ? 'Stop every server before it.' : 'Servers may go on running.'}`;
}

export const migrateCommand = (): Command =>
  new Command('migrate')
    .description("bring the database to this release's format, as serve does at its start")
    .addOption(dataDirOption())
    .addOption(databaseUrlOption())
    .option('--check', 'only say what is due')
    .addHelpText('after', '\nExample:\n  arauto migrate --check')
    .action(async (flags: StoreFlags & { check?: boolean }) => {
      const location = locationOf(flags);
      const dataDir = dataDirOf(location);
      const format = await formatAt(location);
      if (flags.check || format >= NEWEST) return console.log(whatIsDue(format));
      if (dataDir) prepareDataDir(dataDir);
      const parts = { keyring: keyringFor(format, dataDir), now: Date.now(), log: createLog('info') };
      await using(openDriver(location), (driver) => migrate(driver, parts));
      parts.log.info({ format: NEWEST }, 'the database is up to date');
    });

export const copyCommand = (): Command =>
  new Command('copy')
    .description('copy a stopped SQLite installation into an empty PostgreSQL database')
    .addOption(dataDirOption())
    .addOption(new Option('--to <url>', 'the PostgreSQL database').makeOptionMandatory())
    .addHelpText(
      'after',
      '\nExample:\n  arauto copy --data-dir /var/lib/arauto --to postgres://arauto@db.internal/arauto',
    )
    .action(async ({ dataDir, to }: { dataDir: string; to: string }) => {
      requireDatabase(dataDir);
      const keyring = keyringFor(await formatAt({ dataDir }), dataDir);
      const onTable = (name: string, rows: number) => console.log(`${name}: ${rows} rows`);
      await using(openDriver({ dataDir }), (source) =>
        using(openDriver({ databaseUrl: to }), (target) =>
          copyDatabase(source, target, { keyring, now: Date.now(), onTable }),
        ),
      );
      console.log(
        `Copied, and the counts match. Serve it with the same ARAUTO_ADMIN_KEY and ARAUTO_ENCRYPTION_KEY: if you never set them, they are the files admin-key and encryption-key in ${dataDir}.`,
      );
    });
