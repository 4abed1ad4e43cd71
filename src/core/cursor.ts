import { type ApiError, invalid } from './errors.js';

export const encodeCursor = (key: number): string => Buffer.from(`k${key}`).toString('base64url');

export function decodeCursor(cursor: string): number | undefined {
  const key = Number(Buffer.from(cursor, 'base64url').toString('latin1').slice(1));
  return Number.isSafeInteger(key) && key >= 0 && encodeCursor(key) === cursor ? key : undefined;
}

export const unknownCursor = (field = 'cursor'): ApiError => invalid(field, 'is not a cursor that this server gave');

export function requireCursor(cursor: string | undefined, field = 'cursor'): number | undefined {
  if (!cursor) return undefined;
  const key = decodeCursor(cursor);
  if (key === undefined) throw unknownCursor(field);
  return key;
}

/** Cuts a page from rows that were read with one to spare. */
export function pageOf<T extends { key: number }>(rows: T[], limit: number): { rows: T[]; nextCursor: string | null } {
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { rows: rows.slice(0, limit), nextCursor: last ? encodeCursor(last.key) : null };
}
