import type { CommitHint } from './hints.js';

/*
 * Each query is written once, in SQL that both databases run, with these additions:
 *
 *   $name            a parameter; `IN ($name...)` takes a list
 *   r.name           a field of the current row, in a query that runs once for each of many rows. It is a whole number,
 *                    or text when written `r.name::text`. PostgreSQL runs all rows in one statement.
 *   {this}           for PostgreSQL only
 *   {this|that}      for PostgreSQL, or else for SQLite
 *
 * Columns come back in camelCase.
 */

export type Engine = 'sqlite' | 'postgres';

export interface Reader {
  all<Row>(sql: string, parameters?: object): Promise<Row[]>;
  /** Runs a SELECT for each row, in order, and joins the results. */
  each<Row>(sql: string, rows: readonly object[]): Promise<Row[]>;
}

/** An open transaction. Calls run in the order in which they are made, whether or not the caller waits between them. */
export interface Connection extends Reader {
  /** Runs an INSERT, UPDATE or DELETE for each row. It is sent with the next read or the commit, to save round trips. */
  write(sql: string, rows: readonly object[]): void;
  /** Statements without parameters or results. */
  script(sql: string): Promise<void>;
  commit(): Promise<void>;
  rollback(): Promise<void>;
}

export interface Driver {
  readonly engine: Engine;
  readonly reader: Reader;
  begin(): Promise<Connection>;
  /** Whether a failed transaction lost a race, and can simply run again. */
  isRace(error: unknown): boolean;
  /** Tells the other servers, where there can be any. */
  broadcast(hints: CommitHint[]): void;
  listen(listener: (hints: CommitHint[]) => void): void;
  /** Drops the old copies of changed rows that the engine lets go of on request. */
  purge(): Promise<void>;
  close(): Promise<void>;
}

export const ROW_FIELD = /\br\.(\w+)(::text)?/g;

export const forEngine = (sql: string, engine: Engine): string =>
  sql.replace(/\{([^{}|]*)(?:\|([^{}]*))?\}/g, (_, postgres, sqlite = '') =>
    engine === 'postgres' ? postgres : sqlite,
  );

/** Flags are stored as 0 and 1 on both engines. */
const FLAGS = new Set(['test', 'canManage', 'alerted']);

export const toStored = (value: unknown): unknown => (typeof value === 'boolean' ? Number(value) : (value ?? null));

export function decodeRows<Row>(columns: string[], rows: unknown[][]): Row[] {
  const names = columns.map((column) => column.replace(/_(\w)/g, (_, letter) => letter.toUpperCase()));
  const flags = names.map((name) => FLAGS.has(name));
  return rows.map((values) => {
    const row: Record<string, unknown> = {};
    for (let at = 0; at < names.length; at++) row[names[at] as string] = flags[at] ? values[at] === 1 : values[at];
    return row as Row;
  });
}

const columnOf = (field: string): string =>
  field.replace('::text', '').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

const fieldsOf = (list: string): string[] => list.split(',').map((field) => field.trim());

/** An INSERT for each row. `fields` is like 'tenant, dueAt, id::text'. */
export function insertInto(table: string, fields: string): string {
  const list = fieldsOf(fields);
  return `INSERT INTO ${table} (${list.map(columnOf).join(', ')}) VALUES (${list.map((field) => `r.${field}`).join(', ')})`;
}

/** An INSERT for each row that updates the `changing` fields of a row that exists. */
export function upsertInto(table: string, conflict: string, fixed: string, changing: string): string {
  const updates = fieldsOf(changing).map((field) => `${columnOf(field)} = excluded.${columnOf(field)}`);
  return `${insertInto(table, `${fixed}, ${changing}`)} ON CONFLICT (${conflict}) DO UPDATE SET ${updates.join(', ')}`;
}

/** The conditions whose value is given, joined by AND. */
export const whereGiven = (...conditions: [value: unknown, sql: string][]): string =>
  conditions.flatMap(([value, sql]) => (value === undefined ? [] : [` AND ${sql}`])).join('');
