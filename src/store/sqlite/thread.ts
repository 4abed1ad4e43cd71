import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { codeOf, StoreUnavailable } from '../../core/errors.js';
import { decodeRows } from '../driver.js';
import type { Answer, Request, Step, ThreadOptions } from './protocol.js';

// A thread needs JavaScript, so it always runs the built file.
const WORKER_FILE = createRequire(import.meta.url).resolve('#dist/store/sqlite/worker.js');
const UNAVAILABLE = /^SQLITE_(FULL|IOERR|BUSY|LOCKED|CANTOPEN|READONLY|NOMEM|CORRUPT|NOTADB)/;

/** It throws if a step has failed. */
export function rowsOf<Row>(answer: Answer): Row[] {
  if ('rows' in answer) return decodeRows(answer.columns, answer.rows);
  const error = Object.assign(new Error(answer.error.message), { code: answer.error.code });
  throw UNAVAILABLE.test(error.code) ? new StoreUnavailable(error) : error;
}

export class SqliteThread {
  private readonly worker: Worker;
  private readonly exited: Promise<unknown>;
  /** The thread answers in the order in which it was asked. */
  private readonly waiting: ((answer: Answer) => void)[] = [];
  private unsent: Request[] = [];
  private failure: Answer | undefined;

  constructor(options: ThreadOptions) {
    this.worker = new Worker(WORKER_FILE, { workerData: options, resourceLimits: { maxYoungGenerationSizeMb: 8 } });
    this.worker.on('message', (answers: Answer[]) => {
      for (const answer of answers) this.waiting.shift()?.(answer);
    });
    this.worker.on('error', (error: Error) => this.fail(error.message, codeOf(error)));
    this.exited = new Promise((resolve) => this.worker.on('exit', resolve)).then(() =>
      this.fail('The database is closed'),
    );
  }

  async run<Row>(steps: Step[], continues = false): Promise<Row[]> {
    const answer =
      this.failure ??
      (await new Promise<Answer>((resolve) => {
        this.waiting.push(resolve);
        // Waking the thread costs more than most statements, so those that are asked together go in one message.
        if (this.unsent.push({ steps, continues }) === 1) process.nextTick(() => this.send());
      }));
    return rowsOf(answer);
  }

  async close(): Promise<void> {
    this.send();
    this.worker.postMessage('close');
    await this.exited;
  }

  private send(): void {
    if (this.unsent.length > 0) this.worker.postMessage(this.unsent);
    this.unsent = [];
  }

  private fail(message: string, code = ''): void {
    this.failure ??= { error: { message, code: code || 'SQLITE_CANTOPEN' } };
    for (const resolve of this.waiting.splice(0)) resolve(this.failure);
  }
}
