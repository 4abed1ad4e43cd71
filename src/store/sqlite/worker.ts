import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf } from '../../core/errors.js';
import type { Answer, Request, Step, ThreadOptions } from './protocol.js';

// One SQLite connection on a thread of its own, so that neither an fsync nor a long read stops the event loop.

const { path, role } = workerData as ThreadOptions;
const database = new Database(path, { readonly: role === 'reader' });
const statements = new LRUCache<string, ReturnType<typeof prepare>>({ max: 500, memoMethod: prepare });

function configure(): void {
  database.pragma('temp_store = MEMORY');
  if (role === 'writer') database.pragma('journal_mode = WAL');
  database.pragma('synchronous = FULL');
  database.pragma(`cache_size = ${role === 'writer' ? -32_768 : -4096}`);
  // The writer is paused while a checkpoint waits for readers, so that wait is short.
  if (role === 'checkpointer') database.pragma('busy_timeout = 25');
  if (role !== 'writer') return;
  // Zeroes deleted rows and freed pages. The purger clears what that misses.
  database.pragma('secure_delete = ON');
  database.pragma('wal_autocheckpoint = 0');
  database.pragma('journal_size_limit = 134217728');
}

try {
  configure();
} catch (error) {
  // The library's own error class loses its message on the way to the main thread.
  throw Object.assign(new Error(messageOf(error)), { code: codeOf(error) });
}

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

function answer({ steps, continues }: Request): Answer {
  try {
    if (continues && !database.inTransaction) throw new Error('The transaction has already failed');
    let last: Answer = { columns: [], rows: [] };
    for (const step of steps) last = runStep(step);
    return last;
  } catch (error) {
    if (database.inTransaction) database.exec('ROLLBACK');
    return { error: { message: messageOf(error), code: codeOf(error) } };
  }
}

parentPort?.on('message', (request: Request | 'close') => {
  if (request !== 'close') return parentPort?.postMessage(answer(request));
  database.close();
  parentPort?.close();
});
