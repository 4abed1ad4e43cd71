import { LARGE_RECORD_BYTES, type SizedRef } from '../store/resources.js';
import { type Command, resourceName, resourceOf } from './commands.js';
import { paymentsReadBy } from './snapshot.js';

// A group of commands holds the thread while it is planned, so it must be light enough for other tenants not to notice.

export const GROUP_WEIGHT = 400;
const BYTES_PER_WEIGHT = 512;

export interface Weighed {
  command: Command;
  bytes: number;
  /** An estimate of the work that it takes. A small report to one endpoint weighs 2. */
  weight: number;
  /** The part of `weight` that is for large payments which it reads, as far as those are known. */
  readWeight: number;
}

/** The group has turned out to weigh far more than was thought. Its commands now have their true weights. */
export class Overweight extends Error {}

const weightOf = (bytes: number): number => Math.floor(bytes / BYTES_PER_WEIGHT);

export const weighed = (command: Command, bytes: number, endpoints: number): Weighed => ({
  command,
  bytes,
  // A tenant with no endpoint may still send to a payment's own URL.
  weight: 1 + Math.max(1, endpoints) + weightOf(bytes),
  readWeight: 0,
});

/** A one-cent refund costs as much as its charge is large, which is known only once the store has been asked. */
export function reweigh(group: Weighed[], stored: SizedRef[]): void {
  const sizes = new Map(stored.map((ref) => [resourceName(ref), ref.bytes]));
  let added = 0;
  for (const each of group) {
    if (sizes.size > 0) {
      const bytes = paymentsReadBy(each.command).reduce((sum, ref) => sum + (sizes.get(resourceName(ref)) ?? 0), 0);
      const more = Math.max(0, weightOf(bytes) - each.readWeight);
      each.readWeight += more;
      each.weight += more;
      added += more;
    }
    // A large report makes its payment large for the commands behind it.
    const own = each.bytes > LARGE_RECORD_BYTES && resourceOf(each.command);
    if (own) sizes.set(resourceName(own), Math.max(each.bytes, sizes.get(resourceName(own)) ?? 0));
  }
  if (added > GROUP_WEIGHT && group.length > 1) throw new Overweight();
}
