import pg from 'pg';
import { codeOf, StoreUnavailable } from '../../core/errors.js';
import { type Connection, type Driver, decodeRows, forEngine } from '../driver.js';
import { type RowsQuery, type Statement, statementFor, statementForRows, tableOf } from './compile.js';
import { Notifier } from './notifier.js';
import { Session } from './session.js';

/** Deadlock, serialization failure, and a unique value that another transaction took first. */
const RACES = new Set(['40P01', '40001', '23505']);
/** Connection, resource, shutdown, system and lock-timeout errors, and a server that has become read-only. */
const UNAVAILABLE = /^(08|53|57|58|55P03|25P03|25006)/;

const { INT8, NUMERIC } = pg.types.builtins;
const types = new pg.TypeOverrides();
for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);

function unavailable(error: unknown): never {
  throw new StoreUnavailable(error);
}

function translate(error: unknown): never {
  if (error instanceof pg.DatabaseError && !UNAVAILABLE.test(codeOf(error))) throw error;
  return unavailable(error);
}

async function run<Row>(client: pg.Pool | pg.PoolClient, statement: Statement & { name?: string }): Promise<Row[]> {
  const { fields = [], rows = [] } = await client.query({ ...statement, rowMode: 'array' }).catch(translate);
  return decodeRows(
    fields.map(({ name }) => name),
    rows,
  );
}

class PostgresConnection implements Connection {
  private writes: RowsQuery[] = [];
  /** Statements are sent without waiting for those before. After a failure PostgreSQL refuses the rest, and this stays rejected. */
  private tail: Promise<unknown> = Promise.resolve();
  private ended = false;

  constructor(
    private readonly client: pg.PoolClient,
    private readonly session: Session,
  ) {
    this.send({ text: session.begin(), values: [] });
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
    await this.send({ text: forEngine(sql, 'postgres'), values: [] });
  }

  async commit(): Promise<void> {
    await this.script('COMMIT');
    this.ended = true;
    this.session.end();
    this.client.release();
  }

  async rollback(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    this.session.end();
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

  private enqueue<Row>({ text, values }: Statement): Promise<Row[]> {
    return this.send({ text, values, name: this.session.nameOf(text) });
  }

  private send<Row>(statement: Statement & { name?: string }): Promise<Row[]> {
    if (this.ended) return Promise.reject(new Error('The transaction has ended'));
    const { stream } = this.client.connection;
    // The statements of one turn leave in one packet.
    stream.cork();
    process.nextTick(() => stream.uncork());
    const answer = run<Row>(this.client, statement);
    const result = this.tail.then(() => answer);
    this.tail = result;
    // The failure reaches whoever waits for a later statement.
    for (const each of [answer, result]) each.catch(() => {});
    return result;
  }
}

function createPool(settings: pg.ClientConfig): pg.Pool {
  // A database that has gone silent never confirms a goodbye, and must not keep a stopped server alive.
  const pool = new pg.Pool({ ...settings, max: 6, allowExitOnIdle: true });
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
  const [reads, writes] = [createPool(settings), createPool({ ...settings, pipeline: true })];
  const notifier = new Notifier(settings, reads);
  return {
    engine: 'postgres',
    reader: {
      all: (sql, parameters = {}) => run(reads, statementFor(sql, parameters)),
      each: async (sql, rows) => (rows.length === 0 ? [] : run(reads, statementForRows([{ sql, rows }]))),
    },
    async begin() {
      const client = await writes.connect().catch(unavailable);
      const session = await Session.of(client).catch((error) => {
        client.release(true);
        return unavailable(error);
      });
      return new PostgresConnection(client, session);
    },
    isRace: (error) => RACES.has(codeOf(error)),
    broadcast: (hints) => notifier.broadcast(hints),
    listen: (listener) => notifier.listen(listener),
    // Autovacuum removes old row versions by itself.
    async purge() {},
    async close() {
      notifier.close();
      await Promise.all([reads.end(), writes.end()]);
    },
  };
}
