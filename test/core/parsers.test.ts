import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { decodeCursor, encodeCursor, requireCursor } from '../../src/core/cursor.js';
import { keyOfDeliveryId, newDeliveryId } from '../../src/core/ids.js';
import { isoTime, parseTime } from '../../src/core/time.js';
import { askedWaitMs } from '../../src/delivery/retry.js';

const holds = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 2000 });
const keys = fc.maxSafeNat();
const instants = fc.integer({ min: 0, max: Date.UTC(9000, 0) });

/** Valid texts with a few characters replaced. */
const damaged = (texts) =>
  fc
    .tuple(texts, fc.nat(40), fc.nat(3), fc.string({ unit: fc.constantFrom(...'0139-+:. TZf=\0é'), maxLength: 3 }))
    .map(([text, at, removed, added]) => text.slice(0, at) + added + text.slice(at + removed));

describe('a time', () => {
  it.each([
    '2026-07-23T14:31:00Z',
    ' 2026-07-23t14:31z ',
    '2026-07-23T14:31:00.000999Z',
    '2026-07-23T11:31:00-03:00',
    '2026-07-23 11:31:00 -0300',
    '2026-07-23 11:31:00-03',
    '2026-07-23T20:01:00 05:30',
  ])('is read from %j', (text) => expect(parseTime(text)).toBe(Date.UTC(2026, 6, 23, 14, 31)));

  it.each(['23/07/2026', '2026-02-29T00:00Z', '2026-13-01T00:00Z', '2026-07-23T25:00Z', '1784817060', ''])(
    'is not read from %j',
    (text) => expect(parseTime(text, true)).toBeUndefined(),
  );

  it('without an offset is read only when UTC may be assumed', () => {
    expect([parseTime('2026-07-23'), parseTime('2026-07-23', true)]).toEqual([undefined, Date.UTC(2026, 6, 23)]);
  });

  it('is the same instant at any offset', () => {
    holds(instants, fc.integer({ min: -720, max: 840 }), (ms, minutes) => {
      const offset = `${minutes < 0 ? '-' : '+'}${isoTime(Math.abs(minutes) * 60_000).slice(11, 16)}`;
      return parseTime(isoTime(ms + minutes * 60_000).replace('Z', offset)) === ms;
    });
  });

  it('that is damaged is refused, or can be written and read again', () => {
    holds(damaged(instants.map(isoTime)), (text) => {
      const ms = parseTime(text, true);
      return ms === undefined || parseTime(isoTime(ms)) === ms;
    });
  });
});

describe('a cursor', () => {
  it('gives its key back', () => holds(keys, (key) => decodeCursor(encodeCursor(key)) === key));

  it('is accepted only as it was given out', () => {
    holds(damaged(keys.map(encodeCursor)), (text) => {
      const key = decodeCursor(text);
      return key === undefined || (Number.isSafeInteger(key) && encodeCursor(key) === text);
    });
    expect(() => requireCursor(encodeCursor(-1), 'after')).toThrow('after is not a cursor');
  });
});

describe('a delivery id', () => {
  it('is a version 7 UUID that gives its key back', () => {
    holds(keys, (key) => {
      const id = newDeliveryId(key);
      return /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id) && keyOfDeliveryId(id) === key;
    });
  });

  it('that is damaged never gives a key that a database cannot hold', () => {
    const ids = keys.map((key) => `${newDeliveryId(key).slice(0, 18)}-8000-000000000000`);
    holds(damaged(ids), (id) => Number.isSafeInteger(keyOfDeliveryId(id) ?? 0));
    expect(keyOfDeliveryId('ffffffff-ffff-7fff-8000-000000000000')).toBe(Number.MAX_SAFE_INTEGER);
  });
});

describe('Retry-After', () => {
  const now = Date.UTC(2026, 10, 6, 8, 49, 7);

  it.each(['Fri, 06 Nov 2026 08:49:37 GMT', 'Friday, 06-Nov-26 08:49:37 GMT', 'Fri Nov  6 08:49:37 2026', ' 30 '])(
    'is read from %j',
    (retryAfter) => expect(askedWaitMs({ statusCode: 429, retryAfter, body: null }, now)).toBe(30_000),
  );

  it('asks for nothing, or for whole milliseconds from 1 to 300 s', () => {
    const headers = damaged(
      fc.oneof(
        fc.double().map(String),
        instants.map((ms) => new Date(ms).toUTCString()),
      ),
    );
    const bodies = fc.oneof(
      fc.json(),
      fc.json().map((json) => `{"retry_after":${json}}`),
      fc.constant('{"retry_after":1e999}'),
    );
    holds(headers, bodies, (retryAfter, body) => {
      const ms = askedWaitMs({ statusCode: 429, retryAfter, body }, now);
      return ms === undefined || (Number.isInteger(ms) && ms >= 1000 && ms <= 300_000);
    });
  });
});
