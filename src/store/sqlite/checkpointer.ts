import { stepForText } from './compile.js';
import { SqliteThread } from './thread.js';

interface Progress {
  /** Pages in the log. */
  log: number;
  checkpointed: number;
}

/** A page that many commits change is then copied to the database once. */
const LOG_PAGES = 12_000;
const FEW_PAGES = 200;
const MAX_PASSES = 4;
const LOOK_EVERY_MS = 50;

/**
 * Copies the write-ahead log into the database on a thread of its own, so that no commit waits for that. The log starts
 * over only if all of it has been copied when a transaction begins, so the writer pauses for the last few pages.
 */
export class Checkpointer {
  private readonly thread: SqliteThread;
  private running: Promise<void> | undefined;
  private lookedAt = 0;

  constructor(
    path: string,
    private readonly withoutWriter: (work: () => Promise<unknown>) => Promise<unknown>,
  ) {
    this.thread = new SqliteThread({ path, role: 'checkpointer' });
  }

  noteWrite(): void {
    if (this.running || performance.now() < this.lookedAt + LOOK_EVERY_MS) return;
    this.lookedAt = performance.now();
    // A failure, such as a full disk, loses nothing: the log keeps it all, and commits report their own errors.
    this.running = this.copyIfLong()
      .catch(() => {})
      .finally(() => {
        this.running = undefined;
      });
  }

  /** Also empties the log, and with it the old copies of changed rows. */
  async purge(): Promise<void> {
    await this.withoutWriter(() => this.checkpoint('TRUNCATE'));
  }

  async close(): Promise<void> {
    await this.running;
    await this.thread.close();
  }

  private async copyIfLong(): Promise<void> {
    let progress = await this.checkpoint('NOOP');
    if (progress.log < LOG_PAGES || progress.checkpointed === progress.log) return;
    for (let pass = 0; pass < MAX_PASSES && progress.log - progress.checkpointed > FEW_PAGES; pass++) {
      await this.checkpoint('PASSIVE');
      progress = await this.checkpoint('NOOP');
    }
    await this.withoutWriter(() => this.checkpoint('PASSIVE'));
  }

  private async checkpoint(mode: 'NOOP' | 'PASSIVE' | 'TRUNCATE'): Promise<Progress> {
    const [progress = { log: 0, checkpointed: 0 }] = await this.thread.run<Progress>([
      stepForText(`PRAGMA wal_checkpoint(${mode})`),
    ]);
    return progress;
  }
}
