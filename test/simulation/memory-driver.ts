import Database from 'better-sqlite3';
import { stepForText } from '#dist/store/sqlite/compile.js';
import { readerOn, SqliteConnection, turnQueue } from '#dist/store/sqlite/driver.js';
import { statementRunner } from '#dist/store/sqlite/runner.js';
import { rowsOf } from '#dist/store/sqlite/thread.js';

const changesRows = ({ sql }) => !/^\s*(select|begin)/i.test(sql);

/**
 * SQLite in memory and on this thread, so that nothing depends on real time. Readers must not see an open transaction,
 * and a database in memory has only one connection. So a read undoes that transaction's writes, and its next statement
 * does them again. That is rare, since most writes are sent with the commit.
 */
export function openMemoryDriver() {
  const database = new Database(':memory:');
  const runner = statementRunner(database);
  const run = (steps, continues = false) => rowsOf(runner({ steps, continues }));
  let uncommitted = [];
  let isUndone = false;
  const writer = {
    async run(steps, continues) {
      if (isUndone) run([stepForText('BEGIN'), ...uncommitted]);
      isUndone = false;
      if (!continues) uncommitted = [];
      const rows = run(steps, continues);
      if (database.inTransaction) uncommitted.push(...steps.filter(changesRows));
      return rows;
    },
  };
  const reader = readerOn({
    async run(steps) {
      if (uncommitted.length > 0 && database.inTransaction) {
        run([stepForText('ROLLBACK')]);
        isUndone = true;
      }
      return run(steps);
    },
  });
  const takeTurn = turnQueue();
  return {
    engine: 'sqlite',
    reader,
    quickReader: reader,
    begin: async () => new SqliteConnection(writer, await takeTurn()),
    isRace: () => false,
    async close() {
      database.close();
    },
  };
}
