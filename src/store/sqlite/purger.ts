import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Checkpointer } from './checkpointer.js';
import { stepForText } from './compile.js';
import type { SqliteThread } from './thread.js';
import { UnusedSpace } from './unused-space.js';

/** Bounds one pause of the writer. */
const PAGES_IN_STEP = 128;
/** After a pause, the writer runs this many times as long. */
const REST_FACTOR = 3;
const RETRY_MS = 200;
/** How long a caller, or a stop, waits for a purge. A longer one goes on without them. */
const PATIENCE_MS = 1000;

/**
 * Takes the old copies of erased rows out of SQLite's files: out of the log, and out of the unused space of pages.
 * It works in the background, in short steps, and waits for a long read without holding up any write.
 */
export class Purger {
  /** It exists while a purge is due, so that a restart finishes one that was cut off. */
  private readonly marker: string;
  /** Closing any descriptor of a file drops the process's locks on it, so this stays open as long as SQLite's do. */
  private file: FileHandle | undefined;
  private running: Promise<void> | undefined;
  private isDue = false;
  private stopped = false;

  constructor(
    private readonly path: string,
    private readonly writer: SqliteThread,
    private readonly checkpointer: Checkpointer,
  ) {
    this.marker = `${path}-purge`;
    if (existsSync(this.marker)) this.start();
  }

  async purge(): Promise<void> {
    writeFileSync(this.marker, '', { mode: 0o600 });
    this.start();
    await this.waitAWhile();
  }

  async stop(): Promise<void> {
    await this.waitAWhile();
    this.stopped = true;
    await this.running;
  }

  /** After SQLite's own connections have closed. */
  async close(): Promise<void> {
    await this.file?.close();
  }

  private start(): void {
    this.isDue = true;
    this.running ??= this.run();
  }

  private async waitAWhile(): Promise<void> {
    await Promise.race([this.running, sleep(PATIENCE_MS, undefined, { ref: false })]);
  }

  private async run(): Promise<void> {
    while (this.isDue && !this.stopped) {
      this.isDue = false;
      try {
        await this.purgeOnce();
        if (!this.isDue) rmSync(this.marker, { force: true });
      } catch {
        // A fault such as a full disk is reported by the commits that it also fails. The purge stays due.
        this.isDue = true;
        if (!this.stopped) await sleep(PATIENCE_MS);
      }
    }
    this.running = undefined;
  }

  private async purgeOnce(): Promise<void> {
    await this.untilDone(() => this.checkpointer.emptyLog());
    this.file ??= await open(this.path, 'r+');
    const space = new UnusedSpace(this.file, await this.checkpointer.pageSize());
    const dirty: number[] = [];
    const wipeSome = () => {
      const offsets = dirty.splice(0, PAGES_IN_STEP);
      return this.untilDone(() => this.wipe(space, offsets));
    };
    for await (const offsets of space.scan()) {
      this.refuseIfStopped();
      dirty.push(...offsets);
      while (dirty.length >= PAGES_IN_STEP) {
        const startedAt = performance.now();
        await wipeSome();
        await sleep(Math.min(RETRY_MS, REST_FACTOR * (performance.now() - startedAt)));
      }
    }
    if (dirty.length > 0) await wipeSome();
    await space.sync();
    // A commit during the scan may have logged a page that had not been wiped yet.
    await this.untilDone(() => this.checkpointer.emptyLog());
  }

  /** With the write lock held and the whole log copied, no connection of any process has anything to write to the file. */
  private wipe(space: UnusedSpace, offsets: number[]): Promise<boolean> {
    return this.checkpointer.whenCaughtUp(async () => {
      await this.writer.run([stepForText('BEGIN IMMEDIATE')]);
      try {
        if (!(await this.checkpointer.copyAll())) return false;
        await space.wipe(offsets);
        return true;
      } finally {
        // The writer's cache holds the pages as they were, and would write the old bytes back.
        await this.writer.run(['ROLLBACK', 'PRAGMA shrink_memory'].map(stepForText));
      }
    });
  }

  private async untilDone(step: () => Promise<boolean>): Promise<void> {
    while (!(await step())) {
      this.refuseIfStopped();
      await sleep(RETRY_MS);
    }
  }

  private refuseIfStopped(): void {
    if (this.stopped) throw new Error('The database is closing');
  }
}
