import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { codeOf, SetupError } from '../../core/errors.js';

export const databasePath = (dataDir: string): string => join(dataDir, 'arauto.db');

const createPrivateFile = (path: string): void => writeFileSync(path, '', { flag: 'a', mode: 0o600 });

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
  if (!existsSync(databasePath(dataDir)))
    throw new SetupError(`There is no database in ${resolve(dataDir)}. Pass its --data-dir.`);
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
