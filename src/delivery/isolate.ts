import { StoreUnavailable } from '../core/errors.js';

/**
 * Runs `work` on the items, and on each half of them if it fails, until it has found the items that fail alone. So one
 * record that cannot be saved or read stops no other. An outage is no item's fault, and is thrown.
 */
export async function isolate<Item>(
  items: Item[],
  work: (items: Item[]) => Promise<unknown>,
  setAside: (item: Item, error: unknown) => Promise<void> | void,
): Promise<void> {
  if (items.length === 0) return;
  try {
    await work(items);
  } catch (error) {
    if (error instanceof StoreUnavailable) throw error;
    if (items.length === 1) return setAside(items[0] as Item, error);
    const half = items.length >> 1;
    await isolate(items.slice(0, half), work, setAside);
    await isolate(items.slice(half), work, setAside);
  }
}
