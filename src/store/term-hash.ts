import { crc32 } from 'node:zlib';
import { lastPartOf } from '../payments/search-terms.js';

// A value such as `order-10442` is found both whole and by its last part, yet it costs a report only one index row: the
// high bits of its hash come from the last part, and the low bits from the whole. So all values that end in `10442` lie
// in one range of the index. Hashes are stored, so a change here needs a migration.

const HASHES_PER_LAST_PART = 2 ** 20;
/** Above every plain CRC-32, and low enough that each hash is a safe integer. */
const FIRST_RANGE = 2 ** 52;

export function hashesEndingIn(lastPart: string): [from: number, before: number] {
  const from = FIRST_RANGE + crc32(lastPart) * HASHES_PER_LAST_PART;
  return [from, from + HASHES_PER_LAST_PART];
}

export function termHash(term: string): number {
  const lastPart = lastPartOf(term);
  return lastPart === undefined ? crc32(term) : hashesEndingIn(lastPart)[0] + (crc32(term) % HASHES_PER_LAST_PART);
}
