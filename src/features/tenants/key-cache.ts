import { LRUCache } from 'lru-cache';
import type { Clock } from '../../core/clock.js';

/** Under a second, so that a key that another server revokes stops working here within one. */
const FRESH_MS = 900;

/** The stored rows of keys, by their hashes. A key that does not exist is not remembered. */
export class KeyCache<Row extends object> {
  private readonly entries = new LRUCache<string, { row: Row; readAt: number; generation: number }>({ max: 10_000 });
  private generation = 0;

  constructor(
    private readonly clock: Clock,
    private readonly read: (hash: string) => Promise<Row | undefined>,
  ) {}

  async get(hash: string): Promise<Row | undefined> {
    // Both are taken before the read: a slow read may give a row that has been revoked since.
    const [readAt, { generation }] = [this.clock.monotonic(), this];
    const entry = this.entries.get(hash);
    if (entry?.generation === generation && readAt - entry.readAt < FRESH_MS) return entry.row;
    const row = await this.read(hash);
    if (row) this.entries.set(hash, { row, readAt, generation });
    return row;
  }

  /** Reads keys before they are used, so that `lastRead` has them. They do not count as fresh. */
  async preload(readAll: () => Promise<(Row & { hash: string })[]>): Promise<void> {
    const startedAt = this.clock.monotonic();
    for (const row of await readAll()) {
      const readAt = this.entries.peek(row.hash)?.readAt ?? -Infinity;
      if (readAt <= startedAt) this.entries.set(row.hash, { row, readAt: startedAt, generation: -1 });
    }
  }

  /** The row as it was last read, however long ago. */
  lastRead(hash: string): Row | undefined {
    return this.entries.peek(hash)?.row;
  }

  clear(): void {
    this.generation++;
  }
}
