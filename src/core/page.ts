import { toJson } from './json.js';

/** Room for a page's own fields, such as its cursor. */
const ENVELOPE_BYTES = 1024;

/** Items are read this many at a time, so that a page of large ones reads little more than it can hold. */
const STEP = 16;

/** What is left of one page's bytes. Its first item goes in whatever its size. */
export class PageBudget {
  private usedBytes = ENVELOPE_BYTES;
  private hasItem = false;

  constructor(private readonly pageBytes: number) {}

  get isOver(): boolean {
    return this.usedBytes > this.pageBytes;
  }

  /** Counts a value and its comma. For what surrounds the items, and so does not count as the first one. */
  reserve(value: unknown): void {
    this.usedBytes += Buffer.byteLength(toJson(value)) + 1;
  }

  /** Counts an item. After a false, the page is full. */
  takes(item: unknown): boolean {
    const isFirst = !this.hasItem;
    this.hasItem = true;
    this.reserve(item);
    return isFirst || !this.isOver;
  }
}

/**
 * Reads the items of `refs` in order, until the page is full. `read` gives one item for each ref, or `undefined` for one
 * that has gone. `count` is how many of `refs` the page covers.
 */
export async function fillPage<Ref, Item>(
  budget: PageBudget,
  refs: readonly Ref[],
  read: (refs: Ref[]) => Promise<(Item | undefined)[]> | (Item | undefined)[],
): Promise<{ items: Item[]; count: number }> {
  const items: Item[] = [];
  for (let from = 0; from < refs.length; from += STEP) {
    for (const [at, item] of (await read(refs.slice(from, from + STEP))).entries()) {
      if (item === undefined) continue;
      if (!budget.takes(item)) return { items, count: from + at };
      items.push(item);
    }
  }
  return { items, count: refs.length };
}
