import pg from 'pg';
import { codeOf } from '../../core/errors.js';
import { type Connection, type Driver, decodeRows, forEngine, StoreUnavailable } from '../driver.js';
import { type RowsQuery, type Statement, statementFor, statementForRows, tableOf } from './compile.js';
import { Notifier } from './notifier.js';

// Everything is set for the transaction alone and no statement is named, so PgBouncer's transaction mode works.
// Every statement in a transaction finds its rows by key, and stale statistics must not talk the planner out of that.
const BEGIN = `BEGIN ISOLATION LEVEL READ COMMITTED;
  SET LOCAL lock_timeout = '10s'; SET LOCAL idle_in_transaction_session_timeout = '8s';
  SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_hashjoin = off;
  SET LOCAL enable_mergejoin = off; SET LOCAL jit = off`;

/** Deadlock, serialization failure, and a unique value that another transaction took first. */
const RACES = new Set(['40P01', '40001', '23505']);
/** Connection, resource, shutdown, system and lock-timeout errors, and a server that has become read-only. */
const UNAVAILABLE = /^(08|53|57|58|55P03|25P03|25006)/;

const { INT8, NUMERIC } = pg.types.builtins;
const types = new pg.TypeOverrides();
for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);

function translate(error: unknown): never {
  throw error instanceof pg.DatabaseError && !UNAVAILABLE.test(codeOf(error)) ? error : new StoreUnavailable(error);
}

async function run<Row>(client: pg.Pool | pg.PoolClient, statement: Statement): Promise<Row[]> {
  const { fields = [], rows = [] } = await client.query({ ...statement, rowMode: 'array' }).catch(translate);
  return decodeRows(
    fields.map(({ name }) => name),
    rows,
  );
}

class PostgresConnection implements Connection {
  private writes: RowsQuery[] = [];
  /** After a failure it stays rejected, so nothing more is sent. */
  private tail: Promise<unknown> = Promise.resolve();
  private ended = false;

  constructor(private readonly client: pg.PoolClient) {
    this.enqueue({ text: BEGIN, values: [] });
  }

  all<Row>(sql: string, parameters: object = {}): Promise<Row[]> {
    this.flush();
    return this.enqueue(statementFor(sql, parameters));
  }

  async each<Row>(sql: string, rows: readonly object[]): Promise<Row[]> {
    if (rows.length === 0) return [];
    this.flush();
    return this.enqueue(statementForRows([{ sql, rows }]));
  }

  write(sql: string, rows: readonly object[]): void {
    if (rows.length === 0) return;
    if (this.writes.some((earlier) => tableOf(earlier.sql) === tableOf(sql))) this.flush();
    this.writes.push({ sql, rows });
  }

  async script(sql: string): Promise<void> {
    this.flush();
    await this.enqueue({ text: forEngine(sql, 'postgres'), values: [] });
  }

  async commit(): Promise<void> {
    await this.script('COMMIT');
    this.ended = true;
    this.client.release();
  }

  async rollback(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    const broken = await this.tail.then(
      () => false,
      (error) => error instanceof StoreUnavailable,
    );
    // Closing the connection also rolls back, and is all that can be done with one that does not answer.
    this.client.release(
      broken ||
        (await this.client.query('ROLLBACK').then(
          () => false,
          () => true,
        )),
    );
  }

  private flush(): void {
    if (this.writes.length > 0) this.enqueue(statementForRows(this.writes.splice(0)));
  }

  private enqueue<Row>(statement: Statement): Promise<Row[]> {
    if (this.ended) return Promise.reject(new Error('The transaction has ended'));
    const result = this.tail.then(() => run<Row>(this.client, statement));
    this.tail = result;
    // The failure reaches whoever waits for a later statement.
    result.catch(() => {});
    return result;
  }
}

function createPool(settings: pg.ClientConfig): pg.Pool {
  const pool = new pg.Pool({ ...settings, max: 6 });
  // A connection that breaks fails its next query, and the pool replaces it.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));
  return pool;
}

export async function openPostgres(url: string): Promise<Driver> {
  const settings = {
    connectionString: url,
    application_name: 'arauto',
    connectionTimeoutMillis: 5000,
    query_timeout: 15_000,
    keepAlive: true,
    types,
  };
  // Separate pools, so that slow reads cannot hold up a commit.
  const [reads, writes] = [createPool(settings), createPool(settings)];
  const notifier = new Notifier(settings, reads);
  return {
    engine: 'postgres',
    reader: {
      all: (sql, parameters = {}) => run(reads, statementFor(sql, parameters)),
      each: async (sql, rows) => (rows.length === 0 ? [] : run(reads, statementForRows([{ sql, rows }]))),
    },
    begin: async () =>
      new PostgresConnection(
        await writes.connect().catch((error) => {
          throw new StoreUnavailable(error);
        }),
      ),
    isRace: (error) => RACES.has(codeOf(error)),
    broadcast: (news) => notifier.broadcast(news),
    listen: (listener) => notifier.listen(listener),
    // Autovacuum removes old row versions by itself.
    async purge() {},
    async close() {
      notifier.close();
      await Promise.all([reads.end(), writes.end()]);
    },
  };
}
