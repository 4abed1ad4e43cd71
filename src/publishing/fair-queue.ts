import { getOrAdd } from '../core/collections.js';

/** How much weight a share may take before the next one has its turn. */
const TURN_WEIGHT = 20;

/** A queue for each share, from which groups are taken in turn. A share's own items keep their order. */
export class FairQueue<Item extends { weight: number }> {
  /** The share that has waited longest for a turn comes first. */
  private readonly shares = new Map<string, Item[]>();

  get isEmpty(): boolean {
    return this.shares.size === 0;
  }

  lengthOf(share: string): number {
    return this.shares.get(share)?.length ?? 0;
  }

  add(share: string, item: Item): void {
    getOrAdd(this.shares, share, () => []).push(item);
  }

  /** Returns a share's items that were taken to the head of its queue. */
  putBack(share: string, items: Item[]): void {
    this.shares.set(share, [...items, ...(this.shares.get(share) ?? [])]);
  }

  /** Takes items until they weigh `budget`, about the same weight from each share that has that much. */
  take(budget: number): Item[] {
    const taken = new Map<string, { items: Item[]; count: number; weight: number }>();
    let total = 0;
    for (let level = TURN_WEIGHT, more = true; more && total < budget; level += TURN_WEIGHT) {
      more = false;
      for (const [share, items] of this.shares) {
        if (total >= budget) break;
        const part = getOrAdd(taken, share, () => ({ items, count: 0, weight: 0 }));
        for (let item = items[part.count]; item && part.weight < level; item = items[++part.count]) {
          part.weight += item.weight;
          total += item.weight;
        }
        more ||= part.count < items.length;
      }
    }
    return [...taken].flatMap(([share, { items, count }]) => {
      const group = items.splice(0, count);
      this.shares.delete(share);
      if (items.length > 0) this.shares.set(share, items);
      return group;
    });
  }
}
