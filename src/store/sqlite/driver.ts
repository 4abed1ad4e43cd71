import { type Connection, type Driver, forEngine, type Reader } from '../driver.js';
import { Checkpointer } from './checkpointer.js';
import { stepFor } from './compile.js';
import { databasePath, lockDataDir } from './files.js';
import type { Step } from './protocol.js';
import { SqliteThread } from './thread.js';

class SqliteConnection implements Connection {
  private steps: Step[] = [stepFor('BEGIN IMMEDIATE')];
  private begun = false;
  private ended = false;

  constructor(
    private readonly thread: SqliteThread,
    private readonly release: () => void,
  ) {}

  all<Row>(sql: string, parameters: object = {}): Promise<Row[]> {
    return this.send(stepFor(sql, [parameters]));
  }

  async each<Row>(sql: string, rows: readonly object[]): Promise<Row[]> {
    return rows.length === 0 ? [] : this.send(stepFor(sql, rows));
  }

  write(sql: string, rows: readonly object[]): void {
    if (rows.length > 0) this.steps.push(stepFor(sql, rows));
  }

  async script(sql: string): Promise<void> {
    await this.send({ sql: forEngine(sql, 'sqlite'), count: 1, values: [], script: true });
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
    const sent = this.send(stepFor(sql));
    this.ended = true;
    this.release();
    return sent;
  }

  private send<Row>(last: Step): Promise<Row[]> {
    if (this.ended) return Promise.reject(new Error('The transaction has ended'));
    const answer = this.thread.run<Row>([...this.steps, last], this.begun);
    this.steps = [];
    this.begun = true;
    return answer;
  }
}

/** One writer behind a first-in, first-out queue, and a separate reader. */
export async function openSqlite(dataDir: string): Promise<Driver> {
  const unlock = lockDataDir(dataDir);
  const path = databasePath(dataDir);
  const writer = new SqliteThread({ path, role: 'writer' });
  await writer.run([]).catch((error) => {
    unlock();
    throw error;
  });
  const readerThread = new SqliteThread({ path, role: 'reader' });
  const reader: Reader = {
    all: (sql, parameters = {}) => readerThread.run([stepFor(sql, [parameters])]),
    each: async (sql, rows) => (rows.length === 0 ? [] : readerThread.run([stepFor(sql, rows)])),
  };

  let lastTurn: Promise<void> = Promise.resolve();
  function takeTurn(): Promise<() => void> {
    const before = lastTurn;
    return new Promise((granted) => {
      lastTurn = new Promise((release) => before.then(() => granted(release)));
    });
  }

  const checkpointer = new Checkpointer(path, async (work) => {
    const release = await takeTurn();
    // The last transaction gave up its turn when its commit was sent, which may not have ended yet.
    return writer.run([]).then(work).finally(release);
  });

  return {
    engine: 'sqlite',
    reader,
    async begin() {
      checkpointer.noteWrite();
      return new SqliteConnection(writer, await takeTurn());
    },
    isRace: () => false,
    broadcast() {},
    listen() {},
    purge: () => checkpointer.purge(),
    async close() {
      await checkpointer.close();
      const release = await takeTurn();
      await readerThread.close();
      await writer.close();
      unlock();
      release();
    },
  };
}
