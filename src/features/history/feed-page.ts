import type { Caller } from '../../core/caller.js';
import { decodeCursor, encodeCursor, requireCursor } from '../../core/cursor.js';
import { ApiError } from '../../core/errors.js';
import type { Reader } from '../../store/driver.js';
import { type FeedBounds, feedBounds, feedEvents, feedSizes } from '../../store/events.js';

/**
 * `key` is usually that of the last event read. The floor is the newest event that retention has deleted, and a cursor
 * below it has missed events. Yet some older events can remain, because retention waits for their deliveries. While a
 * reader is among those, `key` is that of the next event to read, and `floor` is the floor when it began, so that a
 * later deletion is noticed.
 */
interface Cursor {
  key: number;
  floor?: number;
}

export type Position = Cursor | 'start' | 'end';

/** More than the fields around an event's payload take: its id, type, mode and time. */
const WRAPPING_BYTES = 512;

export const cursorText = ({ key, floor }: Cursor): string =>
  floor === undefined ? encodeCursor(key) : `${encodeCursor(key)}.${encodeCursor(floor)}`;

export function positionOf(after = ''): Position {
  if (after.toLowerCase() === 'now') return 'end';
  const [first, floor, ...more] = after.split('.').map(decodeCursor);
  if (first !== undefined && floor !== undefined && more.length === 0) return { key: first, floor };
  const key = requireCursor(after, 'after');
  return key === undefined ? 'start' : { key };
}

const gone = (reason: string): ApiError =>
  new ApiError(
    410,
    'CURSOR_GONE',
    `The cursor is ${reason}. Start again without one, and skip the event ids that you have.`,
  );

/** Throws a 410 if the position is a cursor that cannot be followed. */
async function boundsAt(reader: Reader, tenant: number, position: Position): Promise<FeedBounds> {
  if (typeof position === 'string') return feedBounds(reader, tenant, 0);
  const { key, floor } = position;
  const bounds = await feedBounds(reader, tenant, key);
  const isMissing = bounds.cursorKey === null;
  const isPassed = floor === undefined ? key < bounds.floor : isMissing || floor !== bounds.floor;
  if (isPassed) throw gone('older than the events that are kept');
  if (isMissing && key > bounds.floor) throw gone('ahead of this database, which may have been restored');
  return bounds;
}

/** How many of the events fit in a page. The first always does, so that a reader cannot get stuck. */
function countThatFits(sizes: { bytes: number }[], pageBytes: number): number {
  let total = 0;
  const over = sizes.findIndex(({ bytes }) => {
    total += bytes + WRAPPING_BYTES;
    return total > pageBytes;
  });
  return over < 0 ? sizes.length : Math.max(1, over);
}

export async function feedPage(
  reader: Reader,
  { tenant, onlyTests }: Caller,
  position: Position,
  { limit, pageBytes }: { limit: number; pageBytes: number },
) {
  const { floor, lastKey } = await boundsAt(reader, tenant, position);
  const end: Cursor = { key: Math.max(floor, lastKey ?? 0) };
  if (position === 'end') return { events: [], cursor: end };
  const afterKey = position === 'start' ? 0 : position.key - (position.floor === undefined ? 0 : 1);
  if (afterKey === end.key) return { events: [], cursor: end };

  const range = { tenant, onlyTests, afterKey, untilKey: end.key, limit };
  const sizes = await feedSizes(reader, { ...range, limit: limit + 1 });
  const count = countThatFits(sizes.slice(0, limit), pageBytes);
  const [last, next] = [sizes[count - 1], sizes[count]];
  const events = last ? await feedEvents(reader, { ...range, untilKey: last.key }) : [];
  // Retention may have passed the cursor between the reads.
  if (position !== 'start') await boundsAt(reader, tenant, position);
  if (!last || !next) return { events, cursor: end };
  return { events, cursor: next.key < floor ? { key: next.key, floor } : { key: Math.max(last.key, floor) } };
}
