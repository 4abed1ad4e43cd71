import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { SetupError } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { type Api, objectIn } from '../api.js';

export interface Position {
  /** Absent at the start of the feed. */
  cursor?: string;
  /** How many events after the cursor are done with: the feed gives a cursor only at the end of a page. */
  done: number;
}

export interface ListenState extends Position {
  secret: string;
}

export const defaultStateDir = (): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'arauto');

/** What `listen` remembers of one server and key. */
export class StateFile {
  private readonly path: string;

  constructor(folder: string, { url, key }: Api) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    this.path = join(folder, `listen-${sha256(`${url} ${key}`).slice(0, 16)}.json`);
  }

  read(): ListenState | undefined {
    if (!existsSync(this.path)) return undefined;
    const { secret, cursor, done } = objectIn(readFileSync(this.path, 'utf8')) ?? {};
    if (typeof secret !== 'string' || typeof done !== 'number')
      throw new SetupError(`${this.path} is damaged. Delete it to start afresh, with a new secret.`);
    return { secret, done, cursor: typeof cursor === 'string' ? cursor : undefined };
  }

  write(state: ListenState): void {
    const partial = `${this.path}.${process.pid}`;
    writeFileSync(partial, JSON.stringify(state), { mode: 0o600 });
    renameSync(partial, this.path);
  }
}
