import { present } from '../../core/collections.js';
import { stepForText } from './compile.js';
import { SqliteThread } from './thread.js';

interface Progress {
  /** 1 if a reader kept the checkpoint from finishing. */
  busy: number;
  /** Pages in the log. */
  log: number;
  checkpointed: number;
}

/** A page that many commits change is then copied to the database once. */
const LOG_PAGES = 18_000;
const FEW_PAGES = 200;
/** Under load, commits add about as many pages during a pass as it copies, so more passes would gain nothing. */
const MAX_PASSES = 2;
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
    private readonly withoutWriter: <Result>(work: () => Promise<Result>) => Promise<Result>,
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

  /** Empties the log, and with it the old copies of changed rows. False if a reader still needs it. */
  emptyLog(): Promise<boolean> {
    return this.whenCaughtUp(async () => (await this.checkpoint('TRUNCATE')).busy === 0);
  }

  /**
   * Copies the log while the writer runs, and then pauses the writer for `work`, which has few pages left to copy.
   * Gives false, and pauses nothing, while a long read keeps the log from being copied.
   */
  async whenCaughtUp(work: () => Promise<boolean>): Promise<boolean> {
    return (await this.copyAll()) && this.withoutWriter(work);
  }

  /** Whether all that the log held at the start is in the database. */
  async copyAll(): Promise<boolean> {
    const { busy, log, checkpointed } = await this.checkpoint('PASSIVE');
    return busy === 0 && checkpointed === log;
  }

  async pageSize(): Promise<number> {
    const [row] = await this.thread.run<{ size: number }>([
      stepForText('SELECT page_size AS size FROM pragma_page_size'),
    ]);
    return present(row, 'The page size').size;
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
    const [progress = { busy: 0, log: 0, checkpointed: 0 }] = await this.thread.run<Progress>([
      stepForText(`PRAGMA wal_checkpoint(${mode})`),
    ]);
    return progress;
  }
}
