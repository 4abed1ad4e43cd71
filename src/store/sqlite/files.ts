import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf, SetupError } from '../../core/errors.js';

export const databasePath = (dataDir: string): string => join(dataDir, 'arauto.db');

const createPrivateFile = (path: string): void => writeFileSync(path, '', { flag: 'a', mode: 0o600 });

const sizeOf = (dataDir: string): number | undefined =>
  statSync(databasePath(dataDir), { throwIfNoEntry: false })?.size;

export const hasDatabase = (dataDir: string): boolean => Boolean(sizeOf(dataDir));

export function requireDatabase(dataDir: string): void {
  if (!hasDatabase(dataDir)) throw new SetupError(`There is no database in ${resolve(dataDir)}. Pass its --data-dir.`);
}

/**
 * Gives a new folder its database, before any key is made there. So a folder with keys and no database has lost it, and
 * starting as new would hide that, and announce its payments a second time.
 */
export function prepareDataDir(dataDir: string): void {
  if (hasDatabase(dataDir)) return;
  const path = databasePath(dataDir);
  const traces = ['admin-key', 'encryption-key', ...(existsSync(path) ? ['server.lock'] : [])];
  if (traces.some((name) => existsSync(join(dataDir, name)))) {
    throw new SetupError(
      `${resolve(dataDir)} has been used before, but its database arauto.db is ${existsSync(path) ? 'empty' : 'missing'}. Restore a backup as arauto.db, or start anew in an empty folder.`,
    );
  }
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  createPrivateFile(path);
  // This writes the file's first page.
  new Database(path).exec('PRAGMA journal_mode = WAL').close();
}

/** Takes the folder for this process. The system lets go of the lock however the process ends. */
export function lockDataDir(dataDir: string): () => void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lock = new Database(join(dataDir, 'server.lock'), { timeout: 0 });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  } catch (error) {
    lock.close();
    if (codeOf(error) !== 'SQLITE_BUSY') throw error;
    throw new SetupError(
      `Another Arauto server is already using ${resolve(dataDir)}. Stop it, or pass another --data-dir.`,
    );
  }
  createPrivateFile(databasePath(dataDir));
  return () => lock.close();
}

/** Copies one consistent state of the database, while a server goes on writing to it. */
export function backUp(dataDir: string, file: string): void {
  requireDatabase(dataDir);
  if (existsSync(file)) throw new SetupError(`${file} already exists. Choose a new name: a backup overwrites nothing.`);
  if (!existsSync(dirname(file))) throw new SetupError(`The folder ${dirname(file)} does not exist.`);
  // Under its real name the copy is either whole or absent.
  const partial = `${file}.${process.pid}.partial`;
  const database = new Database(databasePath(dataDir), { readonly: true });
  try {
    createPrivateFile(partial);
    database.prepare('VACUUM INTO ?').run(partial);
    const descriptor = openSync(partial, 'r+');
    fsyncSync(descriptor);
    closeSync(descriptor);
    renameSync(partial, file);
  } finally {
    database.close();
    rmSync(partial, { force: true });
  }
}
