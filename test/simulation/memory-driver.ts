import Database from 'better-sqlite3';
import { readerOn, SqliteConnection, turnQueue } from '../../src/store/sqlite/driver.js';
import { statementRunner } from '../../src/store/sqlite/runner.js';
import { rowsOf } from '../../src/store/sqlite/thread.js';

/**
 * SQLite in memory and on this thread, so that nothing depends on real time. Readers must not see an open transaction,
 * and a database in memory has only one connection. So they get a second database, in which each commit is repeated.
 */
export function openMemoryDriver() {
  const databases = [new Database(':memory:'), new Database(':memory:')];
  const [runOnWriter, runOnCopy] = databases.map(statementRunner);
  let uncommitted = [];
  const writer = {
    async run(steps, continues) {
      if (!continues) uncommitted = [];
      const rows = rowsOf(runOnWriter({ steps, continues }));
      uncommitted.push(...steps.filter(({ sql }) => !/^\s*select/i.test(sql)));
      if (steps.at(-1).sql === 'COMMIT') rowsOf(runOnCopy({ steps: uncommitted, continues: false }));
      return rows;
    },
  };
  const reader = readerOn({ run: async (steps) => rowsOf(runOnCopy({ steps, continues: false })) });
  const takeTurn = turnQueue();
  return {
    engine: 'sqlite',
    reader,
    quickReader: reader,
    begin: async () => new SqliteConnection(writer, await takeTurn()),
    isRace: () => false,
    async close() {
      for (const database of databases) database.close();
    },
  };
}
