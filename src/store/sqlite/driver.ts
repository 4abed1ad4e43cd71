import type { Connection, Driver, Reader } from '../driver.js';
import type { Query } from '../sql/query.js';
import type { Statement } from '../sql/statement.js';
import { Checkpointer } from './checkpointer.js';
import { stepForQuery, stepForText, stepsForRows } from './compile.js';
import { databasePath, lockDataDir } from './files.js';
import type { Step } from './protocol.js';
import { Purger } from './purger.js';
import { SqliteThread } from './thread.js';

type Thread = Pick<SqliteThread, 'run'>;

export class SqliteConnection implements Connection {
  readonly id = 0;
  private steps: Step[] = [stepForText('BEGIN IMMEDIATE')];
  private begun = false;
  private ended = false;

  constructor(
    private readonly thread: Thread,
    private readonly release: () => void,
  ) {}

  all<Row>(query: Query<Row>): Promise<Row[]> {
    return this.send([stepForQuery(query)]);
  }

  async each<Input, Row>(statement: Statement<Input, Row>, rows: readonly Input[]): Promise<Row[]> {
    return rows.length === 0 ? [] : this.send(stepsForRows(statement, rows));
  }

  write<Input>(statement: Statement<Input>, rows: readonly Input[]): void {
    if (rows.length > 0) this.steps.push(...stepsForRows(statement, rows));
  }

  async script(sql: string): Promise<void> {
    await this.send([{ ...stepForText(sql), script: true }]);
  }

  async commit(): Promise<void> {
    await this.end('COMMIT');
  }

  async rollback(): Promise<void> {
    if (this.ended) return;
    this.steps = this.begun ? [] : this.steps.slice(0, 1);
    // A failed statement has rolled back already.
    await this.end('ROLLBACK').catch(() => {});
  }

  /** The thread works in order, so the next transaction may start as soon as this one's end is on its way. */
  private end(sql: string): Promise<unknown> {
    const sent = this.send([stepForText(sql)]);
    this.ended = true;
    this.release();
    return sent;
  }

  private send<Row>(last: Step[]): Promise<Row[]> {
    if (this.ended) return Promise.reject(new Error('The transaction has ended'));
    const answer = this.thread.run<Row>([...this.steps, ...last], this.begun);
    this.steps = [];
    this.begun = true;
    return answer;
  }
}

export const readerOn = (thread: Thread): Reader => ({
  all: (query) => thread.run([stepForQuery(query)]),
  each: async (statement, rows) => (rows.length === 0 ? [] : thread.run(stepsForRows(statement, rows))),
});

/** For a look at a database that a server may be using. */
export async function readSqlite(dataDir: string): Promise<Pick<Driver, 'reader' | 'close'>> {
  const thread = new SqliteThread({ path: databasePath(dataDir), role: 'reader' });
  return { reader: readerOn(thread), close: () => thread.close() };
}

/** Gives a function that waits for a turn, first in, first out. Its result ends that turn. */
export function turnQueue(): () => Promise<() => void> {
  let lastTurn: Promise<void> = Promise.resolve();
  return () => {
    const before = lastTurn;
    return new Promise((granted) => {
      lastTurn = new Promise((release) => before.then(() => granted(release)));
    });
  };
}

/** One writer behind a first-in, first-out queue, and two readers: one for listings, and one for look-ups. */
export async function openSqlite(dataDir: string): Promise<Driver> {
  const unlock = lockDataDir(dataDir);
  const path = databasePath(dataDir);
  const writer = new SqliteThread({ path, role: 'writer' });
  await writer.run([]).catch((error) => {
    unlock();
    throw error;
  });
  const listings = new SqliteThread({ path, role: 'reader' });
  const lookUps = new SqliteThread({ path, role: 'reader' });

  const takeTurn = turnQueue();
  const checkpointer = new Checkpointer(path, async (work) => {
    const release = await takeTurn();
    // The last transaction gave up its turn when its commit was sent, which may not have ended yet.
    return writer.run([]).then(work).finally(release);
  });

  const purger = new Purger(path, writer, checkpointer);

  return {
    engine: 'sqlite',
    reader: readerOn(listings),
    quickReader: readerOn(lookUps),
    async begin() {
      checkpointer.noteWrite();
      return new SqliteConnection(writer, await takeTurn());
    },
    isRace: () => false,
    broadcast() {},
    listen() {},
    purge: () => purger.purge(),
    async close() {
      await purger.stop();
      await checkpointer.close();
      const release = await takeTurn();
      await Promise.all([listings.close(), lookUps.close()]);
      await writer.close();
      await purger.close();
      unlock();
      release();
    },
  };
}
