import { toJson } from './json.js';

/** Room for a page's own fields, such as its cursor. */
const ENVELOPE_BYTES = 1024;

/** Items are read this many at a time, so that a page of large ones reads little more than it can hold. */
const STEP = 16;

/** What is left of one page's bytes. Its first item goes in whatever its size. */
export class PageBudget {
  private usedBytes = 0;

  constructor(private readonly pageBytes: number) {}

  /** Counts an item and its comma. After a false, the page is full. */
  takes(item: unknown): boolean {
    const isFirst = this.usedBytes === 0;
    this.usedBytes += Buffer.byteLength(toJson(item)) + 1;
    return isFirst || this.usedBytes + ENVELOPE_BYTES <= this.pageBytes;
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
