import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';
import { codeOf, messageOf } from '../../core/errors.js';
import type { Request, ThreadOptions } from './protocol.js';
import { statementRunner } from './runner.js';

// One SQLite connection on a thread of its own, so that neither an fsync nor a long read stops the event loop.

const { path, role } = workerData as ThreadOptions;
const database = new Database(path, { readonly: role === 'reader' });

function configure(): void {
  database.pragma('temp_store = MEMORY');
  if (role === 'writer') database.pragma('journal_mode = WAL');
  database.pragma('synchronous = FULL');
  database.pragma(`cache_size = ${role === 'writer' ? -16_384 : -4096}`);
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

const answer = statementRunner(database);

parentPort?.on('message', (requests: Request[] | 'close') => {
  if (requests !== 'close') return parentPort?.postMessage(requests.map(answer));
  database.close();
  parentPort?.close();
});
