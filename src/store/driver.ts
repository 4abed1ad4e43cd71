import type { CommitHint } from './hints.js';
import type { Query } from './sql/query.js';
import type { Statement } from './sql/statement.js';
import { type Engine, fieldName } from './sql/table.js';

export interface Reader {
  all<Row>(query: Query<Row>): Promise<Row[]>;
  /** Runs a SELECT for each input row, in order, and joins the results. */
  each<Input, Row>(statement: Statement<Input, Row>, rows: readonly NoInfer<Input>[]): Promise<Row[]>;
}

export interface Writer extends Reader {
  /** Runs an INSERT, UPDATE or DELETE for each row. It is sent with the next read or the commit, to save round trips. */
  write<Input>(statement: Statement<Input>, rows: readonly NoInfer<Input>[]): void;
}

/** An open transaction. Calls run in the order in which they are made, whether or not the caller waits between them. */
export interface Connection extends Writer {
  /** No other transaction that is open now has this number. */
  readonly id: number;
  /** Several statements without parameters or results. */
  script(sql: string): Promise<void>;
  commit(): Promise<void>;
  rollback(): Promise<void>;
}

export interface Driver {
  readonly engine: Engine;
  readonly reader: Reader;
  /** Has connections of its own, so that the look-ups which every request needs never wait behind a listing. */
  readonly quickReader: Reader;
  /** A `maintenance` transaction, such as a migration, has no time limit and may scan whole tables. */
  begin(options?: { maintenance?: boolean }): Promise<Connection>;
  /** Whether a failed transaction lost a race, and can simply run again. */
  isRace(error: unknown): boolean;
  /** Tells the other servers, where there can be any. */
  broadcast(hints: CommitHint[]): void;
  listen(listener: (hints: CommitHint[]) => void): void;
  /** Drops the old copies of changed rows that the engine lets go of on request. */
  purge(): Promise<void>;
  close(): Promise<void>;
}

export const first = async <Row>(reader: Reader, query: Query<Row>): Promise<Row | undefined> =>
  (await reader.all(query))[0];

export function decodeRows<Row>(columns: string[], rows: unknown[][]): Row[] {
  if (rows.length === 0) return [];
  const fields = columns.map(fieldName);
  return rows.map((values) => {
    const row: Record<string, unknown> = {};
    for (let at = 0; at < fields.length; at++) row[fields[at] as string] = values[at];
    return row as Row;
  });
}
