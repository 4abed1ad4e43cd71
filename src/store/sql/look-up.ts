import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Reader } from '../driver.js';
import type { Statement } from './statement.js';

/**
 * Finds rows by a unique text. The look-ups of one turn of the event loop share one read, since its round trip costs
 * more than its rows. That read starts after the last of them, so each sees all earlier commits.
 */
export function sharedLookUp<Field extends string, Row extends Record<Field, string>>(
  statement: Statement<Record<Field, string>, Row>,
  field: Field,
): (reader: Reader, keys: string[]) => Promise<Row[]> {
  const gathering = new WeakMap<Reader, { keys: Set<string>; rows: Promise<Map<string, Row>> }>();

  const find = (reader: Reader, keys: string[]) =>
    reader.each(
      statement,
      keys.map((key) => ({ [field]: key }) as Record<Field, string>),
    );

  async function read(reader: Reader, keys: Set<string>): Promise<Map<string, Row>> {
    await nextTurn();
    gathering.delete(reader);
    return new Map((await find(reader, [...keys])).map((row) => [row[field], row]));
  }

  return async (reader, wanted) => {
    // A transaction has nobody to share with, and holds locks while it waits.
    if ('write' in reader || wanted.length === 0) return find(reader, wanted);
    let next = gathering.get(reader);
    if (!next) {
      const keys = new Set<string>();
      next = { keys, rows: read(reader, keys) };
      gathering.set(reader, next);
    }
    for (const key of wanted) next.keys.add(key);
    const rows = await next.rows;
    return wanted.flatMap((key) => rows.get(key) ?? []);
  };
}
