import { DeleteQueryNode, type OperationNode, type RawBuilder, RawNode, sql, UpdateQueryNode } from 'kysely';
import { compile, RowField } from './compile.js';
import type { Query } from './query.js';
import type { Columns, FieldOf, ValuesOf } from './table.js';

/**
 * SQL that is compiled once, and run for many input rows at a time. SQLite runs it once for each row. PostgreSQL gets one
 * array for each field and runs it once for all, since a round trip costs more than a row does.
 */
export interface Statement<Input, Row = unknown> {
  readonly input: Columns;
  /** The table that it writes to. */
  readonly table?: string;
  /** `rows` is the SQL for the input rows: a table named `input`, whose columns c0, c1... are the fields in order. */
  postgres(rows: string): string;
  readonly sqlite: {
    text: string;
    /** The field of each `?`. */
    fields: string[];
    /** For an INSERT: its text for that many rows at once. */
    forRows?(count: number): string;
  };
  /** Never set. It carries the types. */
  readonly types?: (input: Input) => Row;
}

export type InputRow<Input extends Columns> = { [Field in keyof Input]: RawBuilder<ValuesOf<Input>[Field]> };

const INLINE = { inlinesConstants: true };

const postgresText = (node: OperationNode | undefined): string =>
  node ? compile('postgres', RawNode.createWithChild(node), INLINE).text : '';

/**
 * LATERAL with OFFSET 0 makes PostgreSQL look each row up by itself, even when its statistics say that a table which
 * has just filled up is empty.
 */
const forEachInput = (rows: string, select: string): string =>
  `SELECT found.* FROM ${rows}, LATERAL (SELECT * FROM ${select} s OFFSET 0) found`;

function forPostgres(node: OperationNode): Pick<Statement<never>, 'postgres' | 'table'> {
  if (UpdateQueryNode.is(node)) {
    const [update, where] = [postgresText({ ...node, where: undefined } as UpdateQueryNode), postgresText(node.where)];
    // Kysely puts a statement inside another in brackets.
    const head = update.replace(/^\((.*)\)$/s, '$1');
    return { table: postgresText(node.table), postgres: (rows) => `${head} FROM ${rows} ${where}` };
  }
  if (DeleteQueryNode.is(node)) {
    const table = postgresText(node.from.froms[0]);
    const select = `(SELECT ctid FROM ${table} ${postgresText(node.where)})`;
    return { table, postgres: (rows) => `DELETE FROM ${table} WHERE ctid = ANY(ARRAY(${forEachInput(rows, select)}))` };
  }
  const select = postgresText(node);
  return { postgres: (rows) => forEachInput(rows, select) };
}

/**
 * A SELECT, UPDATE or DELETE about one input row, as a statement for many. For example:
 *
 *   perRow({ id: text() }, (row) => db.selectFrom('tenants').select('key').where('id', '=', row.id))
 */
export function perRow<Input extends Columns, Row>(
  input: Input,
  build: (row: InputRow<Input>) => Query<Row>,
): Statement<ValuesOf<Input>, Row> {
  const fields = Object.keys(input).map((name, position) => [name, sql.val(new RowField(name, position))]);
  const node = build(Object.fromEntries(fields)).toOperationNode();
  const { text, values } = compile('sqlite', node, INLINE);
  return { input, ...forPostgres(node), sqlite: { text, fields: values.map((field) => (field as RowField).name) } };
}

/** A SELECT that is written out for each engine, because its shape matters. A test must hold its result against `Row`. */
export const plainSql =
  <Row>() =>
  <Input extends Columns>(written: {
    input: Input;
    postgres(rows: string): string;
    sqlite: { text: string; fields: FieldOf<Input>[] };
  }): Statement<ValuesOf<Input>, Row> =>
    written;
