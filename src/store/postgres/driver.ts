import { codeOf } from '../../core/errors.js';
import type { Connection, Driver, Reader } from '../driver.js';
import { type Compiled, compile } from '../sql/compile.js';
import type { Query } from '../sql/query.js';
import type { Statement } from '../sql/statement.js';
import { compileForRows, type StatementWithRows } from './compile.js';
import { Notifier } from './notifier.js';
import { Pool } from './pool.js';
import { Primary } from './primary.js';
import type { Session } from './session.js';

/** Deadlock, serialization failure, and a unique value that another transaction took first. */
const RACES = new Set(['40P01', '40001', '23505']);

class PostgresConnection implements Connection {
  readonly id: number;
  private readonly writes: StatementWithRows[] = [];
  /** Statements are sent without waiting for those before. After a failure PostgreSQL refuses the rest, and this stays rejected. */
  private tail: Promise<unknown> = Promise.resolve();
  private ended = false;

  constructor(
    private readonly pool: Pool,
    private readonly session: Session,
    maintenance: boolean,
  ) {
    this.id = session.id;
    this.send({ text: session.begin(maintenance), values: [] });
  }

  all<Row>(query: Query<Row>): Promise<Row[]> {
    this.flush();
    return this.send(compile('postgres', query.toOperationNode()));
  }

  async each<Input, Row>(statement: Statement<Input, Row>, rows: readonly Input[]): Promise<Row[]> {
    if (rows.length === 0) return [];
    this.flush();
    return this.send(compileForRows([{ statement, rows }]), { prepared: true });
  }

  write<Input>(statement: Statement<Input>, rows: readonly Input[]): void {
    if (rows.length === 0) return;
    if (this.writes.some((earlier) => earlier.statement.table === statement.table)) this.flush();
    this.writes.push({ statement, rows });
  }

  async script(text: string): Promise<void> {
    this.flush();
    await this.send({ text, values: [] });
  }

  async commit(): Promise<void> {
    await this.script('COMMIT');
    this.ended = true;
    this.release();
  }

  async rollback(): Promise<void> {
    if (this.ended) return;
    this.ended = true;
    await this.tail.catch(() => {});
    // A connection that cannot be used again is closed, which also rolls back.
    if (this.session.isUsable) await this.session.run({ text: 'ROLLBACK', values: [] }).catch(() => {});
    this.release();
  }

  private release(): void {
    this.session.end();
    this.pool.release(this.session);
  }

  /** The writes that have gathered go as one statement. */
  private flush(): void {
    if (this.writes.length > 0) this.send(compileForRows(this.writes.splice(0)), { prepared: true });
  }

  private send<Row>(compiled: Compiled, options?: { prepared: boolean }): Promise<Row[]> {
    if (this.ended) return Promise.reject(new Error('The transaction has ended'));
    const answer = this.session.run<Row>(compiled, options);
    const result = this.tail.then(() => answer);
    this.tail = result;
    // The failure reaches whoever waits for a later statement.
    for (const each of [answer, result]) each.catch(() => {});
    return result;
  }
}

function readerOn(pool: Pool): Reader {
  async function run<Row>(compiled: Compiled): Promise<Row[]> {
    const session = await pool.acquire();
    return session.run<Row>(compiled).finally(() => pool.release(session));
  }
  return {
    all: (query) => run(compile('postgres', query.toOperationNode())),
    each: async (statement, rows) => (rows.length === 0 ? [] : run(compileForRows([{ statement, rows }]))),
  };
}

export async function openPostgres(url: string): Promise<Driver> {
  const primary = new Primary(url);
  // Separate pools, so that listings can hold up neither a commit nor the look-up of a key.
  const writes = new Pool(primary, { size: 6, writes: true });
  const reads = new Pool(primary, { size: 4, writes: false });
  const quickReads = new Pool(primary, { size: 2, writes: false });
  const quickReader = readerOn(quickReads);
  const notifier = new Notifier(primary, quickReader);
  return {
    engine: 'postgres',
    reader: readerOn(reads),
    quickReader,
    begin: async ({ maintenance = false } = {}) => new PostgresConnection(writes, await writes.acquire(), maintenance),
    isRace: (error) => RACES.has(codeOf(error)),
    broadcast: (hints) => notifier.broadcast(hints),
    listen: (listener) => notifier.listen(listener),
    // Autovacuum removes old row versions by itself.
    async purge() {},
    async close() {
      notifier.close();
      for (const pool of [writes, reads, quickReads]) pool.close();
    },
  };
}
