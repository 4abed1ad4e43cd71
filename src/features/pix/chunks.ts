import type { Context } from '../../context.js';

/** A large callback is entered this many items at a time, so that other tenants' reports get in between. */
const CHUNK = 200;

/** Of all one provider's callbacks together. Without it they could fill `limits.waitingReports`, and shut the operator out. */
export const ITEMS_AT_ONCE = 2 * CHUNK;

/** Enters a provider's items in order. `sizeOf` says how many plain items one counts for. */
export async function enterInChunks<Item>(
  { providerLines }: Pick<Context, 'providerLines'>,
  provider: string,
  items: Item[],
  enter: (chunk: Item[]) => Promise<void>,
  sizeOf: (item: Item) => number = () => 1,
): Promise<void> {
  let [chunk, size]: [Item[], number] = [[], 0];
  for (const [at, item] of items.entries()) {
    chunk.push(item);
    size += sizeOf(item);
    if (size < CHUNK && at < items.length - 1) continue;
    await providerLines.run(provider, Math.min(size, CHUNK), () => enter(chunk));
    [chunk, size] = [[], 0];
  }
}
