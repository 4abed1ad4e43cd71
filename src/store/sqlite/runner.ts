import type { Database } from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf } from '../../core/errors.js';
import type { Answer, Request, Step } from './protocol.js';

/** Gives a function that runs a request's steps on this connection. A step that fails rolls its transaction back. */
export function statementRunner(database: Database): (request: Request) => Answer {
  const statements = new LRUCache<string, ReturnType<typeof prepare>>({ max: 500, memoMethod: prepare });

  function prepare(sql: string) {
    const statement = database.prepare(sql);
    const columns = statement.reader ? statement.raw().columns() : [];
    const flags = columns.flatMap(({ type }, at) => (type?.toLowerCase() === 'smallint' ? [at] : []));
    return { statement, columns: columns.map(({ name }) => name), flags };
  }

  function runStep({ sql, count, values, script }: Step): Answer {
    const rows: unknown[][] = [];
    if (script) {
      database.exec(sql);
      return { columns: [], rows };
    }
    const { statement, columns, flags } = statements.memo(sql);
    const width = values.length / count;
    for (let run = 0; run < count; run++) {
      const parameters = values.slice(run * width, (run + 1) * width);
      if (columns.length === 0) statement.run(...parameters);
      else for (const row of statement.all(...parameters)) rows.push(row as unknown[]);
    }
    for (const at of flags) for (const row of rows) if (row[at] !== null) row[at] = row[at] === 1;
    return { columns, rows };
  }

  return ({ steps, continues }) => {
    try {
      if (continues && !database.inTransaction) throw new Error('The transaction has already failed');
      let last: Answer = { columns: [], rows: [] };
      for (const step of steps) last = runStep(step);
      return last;
    } catch (error) {
      if (database.inTransaction) database.exec('ROLLBACK');
      return { error: { message: messageOf(error), code: codeOf(error) } };
    }
  };
}
