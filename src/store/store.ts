import { sql } from 'kysely';
import type { Logger } from 'pino';
import type { Clock } from '../core/clock.js';
import { LostRace, StoreUnavailable } from '../core/errors.js';
import type { Keyring } from '../core/keyring.js';
import { Lines } from '../core/lines.js';
import { type Driver, first, type Reader } from './driver.js';
import type { CommitHint } from './hints.js';
import { migrate } from './migrations/migrate.js';
import { openFailure } from './open-failure.js';
import { db, perEngine } from './sql/query.js';
import type { Engine } from './sql/table.js';
import { StorageFaults } from './storage-faults.js';
import { type KeySource, Transaction } from './transaction.js';

export type StoreLocation = { databaseUrl: string } | { dataDir: string };

const MAX_TRIES = 10;

export async function openDriver(location: StoreLocation): Promise<Driver> {
  if ('databaseUrl' in location) return (await import('./postgres/driver.js')).openPostgres(location.databaseUrl);
  return (await import('./sqlite/driver.js')).openSqlite(location.dataDir);
}

/** The boundary of storage. The named operations beside this file take its `reader`, or a transaction from `write`. */
export class Store {
  readonly engine: Engine;
  readonly reader: Reader;
  /** Only for look-ups that are sure to be short, such as a key's or a tenant's. No listing can hold it up. */
  readonly quickReader: Reader;
  readonly faults: StorageFaults;
  private readonly listeners = new Set<(hints: CommitHint[]) => void>();
  private readonly writers = new Lines(1);

  private constructor(
    private readonly driver: Driver,
    private readonly clock: Clock,
    private readonly keys: KeySource,
  ) {
    this.engine = driver.engine;
    this.faults = new StorageFaults(clock);
    this.reader = this.faults.watch(driver.reader);
    this.quickReader = this.faults.watch(driver.quickReader);
    driver.listen((hints) => this.tell(hints));
  }

  /** Takes over the driver, and brings its database up to date. */
  static async open(
    opening: Promise<Driver>,
    { clock, keyring, log }: { clock: Clock; keyring: Keyring; log?: Logger },
  ): Promise<Store> {
    let driver: Driver | undefined;
    try {
      driver = await opening;
      await migrate(driver, { keyring, log, now: clock.now() });
      const keys = await first(
        driver.quickReader,
        db.selectFrom('tenant_states').select(({ fn }) => fn.max('lastKey').as('lastKey')),
      );
      return new Store(driver, clock, { lastKey: keys?.lastKey ?? 0 });
    } catch (error) {
      await driver?.close();
      throw openFailure(error);
    }
  }

  /** Runs `work` in one durable transaction. It runs again if it loses a race, so it must change nothing else. */
  async write<Result>(work: (transaction: Transaction) => Promise<Result> | Result): Promise<Result> {
    for (let tries = 1; ; tries++) {
      const connection = await this.driver.begin();
      const transaction = new Transaction(connection, this.keys, this.clock.now());
      try {
        const result = await work(transaction);
        const hints = await transaction.commit();
        transaction.tellEnd(true);
        if (hints.length > 0) {
          this.tell(hints);
          this.driver.broadcast(hints);
        }
        return result;
      } catch (error) {
        this.faults.note(error);
        transaction.tellEnd(false);
        await connection.rollback();
        if (!(error instanceof LostRace || this.driver.isRace(error))) throw error;
        if (tries === MAX_TRIES) throw new StoreUnavailable(error);
      }
    }
  }

  /**
   * `write`, for a transaction that a tenant or a provider can ask for at will. Each share has one under way at a time,
   * so that however many it asks for, the reports of others wait behind only one.
   */
  writeFor<Result>(share: string, work: (transaction: Transaction) => Promise<Result> | Result): Promise<Result> {
    return this.writers.run(share, 1, () => this.write(work));
  }

  /** Hears of commits, on this server and on others. */
  onHints(listener: (hints: CommitHint[]) => void): void {
    this.listeners.add(listener);
  }

  /** The database's own time. */
  async timeMs(): Promise<number> {
    const [row] = await this.quickReader.all(
      perEngine<{ ms: number }>({
        postgres: sql`SELECT floor(extract(epoch FROM clock_timestamp()) * 1000) AS ms`,
        sqlite: sql`SELECT CAST(unixepoch('subsec') * 1000 AS INTEGER) AS ms`,
      }),
    );
    return row?.ms ?? 0;
  }

  purge(): Promise<void> {
    return this.driver.purge();
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  private tell(hints: CommitHint[]): void {
    for (const listener of this.listeners) listener(hints);
  }
}
