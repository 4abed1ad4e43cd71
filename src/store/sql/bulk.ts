import { type ExpressionBuilder, type Kysely, type RawBuilder, sql } from 'kysely';
import { db } from './query.js';
import { perRow, type Statement } from './statement.js';
import { type Columns, columnName, type Engine, type FieldOf, pick, type Table, type ValuesOf } from './table.js';

// The usual statements for many rows at once. They follow from a table's declaration, so a new column changes none.

type AnyDatabase = Record<string, Record<string, unknown>>;
type Only<Of extends Columns, Field extends string> = Pick<ValuesOf<Of>, Field & keyof Of>;

/** The declarations give these statements their types, so Kysely's are not needed. */
const untyped = db as unknown as Kysely<AnyDatabase>;

const quoted = (field: string): string => `"${columnName(field)}"`;

function insertion<Of extends Columns>(
  { name, columns, fields }: Table<string, Of>,
  onConflict: (engine: Engine) => string,
): Statement<ValuesOf<Of>> {
  const into = `INTO ${quoted(name)} (${fields.map(quoted).join(', ')})`;
  const tuple = `(${fields.map(() => '?').join(', ')})`;
  const [sqliteTail, postgresTail] = [onConflict('sqlite'), onConflict('postgres')];
  const texts: string[] = [];
  // To undo only the statement that fails, SQLite would copy each page that several rows change. OR ROLLBACK spares that.
  const forRows = (count: number) =>
    (texts[count] ??= `INSERT OR ROLLBACK ${into} VALUES ${Array(count).fill(tuple)} ${sqliteTail}`);
  return {
    input: columns,
    table: quoted(name),
    postgres: (rows) => `INSERT ${into} SELECT * FROM ${rows} ${postgresTail}`,
    sqlite: { text: forRows(1), fields, forRows },
  };
}

function upsertion<Of extends Columns>(
  table: Table<string, Of>,
  fixed: string[],
  newValue: (column: string) => string,
) {
  const changing = table.fields.filter((field) => !table.key.includes(field) && !fixed.includes(field)).map(quoted);
  const updates = changing.map((column) => `${column} = ${newValue(column)}`).join(', ');
  return insertion(table, (engine) => `ON CONFLICT (${table.primaryKey[engine].map(quoted)}) DO UPDATE SET ${updates}`);
}

export const insertInto = <Of extends Columns>(table: Table<string, Of>) => insertion(table, () => '');

/** Leaves out a row that repeats a unique value. */
export const insertNewInto = <Of extends Columns>(table: Table<string, Of>) =>
  insertion(table, () => 'ON CONFLICT DO NOTHING');

/** Updates a row that exists, but for its `fixed` fields: SQLite rewrites the index of each column that is set. */
export const upsertInto = <Of extends Columns>(table: Table<string, Of>, fixed: NoInfer<FieldOf<Of>>[] = []) =>
  upsertion(table, fixed, (column) => `excluded.${column}`);

/** Adds to each amount of a row that exists. */
export const addInto = <Of extends Columns>(table: Table<string, Of>) =>
  upsertion(table, [], (column) => `${quoted(table.name)}.${column} + excluded.${column}`);

const matching =
  (fields: string[], row: Record<string, RawBuilder<unknown>>) => (eb: ExpressionBuilder<AnyDatabase, string>) =>
    eb.and(fields.map((field) => sql<boolean>`${sql.ref(field)} = ${row[field]}`));

/** Sets these fields of the rows with the given keys. */
export function updateOf<Of extends Columns, Key extends string, Field extends FieldOf<Of>>(
  { name, columns, key }: Table<string, Of, Key>,
  fields: Field[],
): Statement<Only<Of, Key | Field>> {
  return perRow(pick<Columns, string>(columns, [...key, ...fields]), (row) =>
    untyped
      .updateTable(name)
      .set(Object.fromEntries(fields.map((field) => [field, row[field]])))
      .where(matching(key, row)),
  ) as Statement<object>;
}

export function deleteFrom<Of extends Columns, Field extends FieldOf<Of>>(
  { name, columns }: Table<string, Of>,
  by: Field[],
): Statement<Only<Of, NoInfer<Field>>> {
  return perRow(pick<Columns, string>(columns, by), (row) =>
    untyped.deleteFrom(name).where(matching(by, row)),
  ) as Statement<object>;
}

/** Reads the whole rows that have the given values. */
export function selectFrom<Of extends Columns, Field extends FieldOf<Of>>(
  { name, columns, fields }: Table<string, Of>,
  by: Field[],
  { forUpdate = false } = {},
): Statement<Only<Of, NoInfer<Field>>, ValuesOf<Of>> {
  const all = untyped.selectFrom(name).select(fields as string[]);
  const statement = perRow(pick<Columns, string>(columns, by), (row) =>
    (forUpdate ? all.forUpdate() : all).where(matching(by, row)),
  );
  return statement as Statement<object, ValuesOf<Of>>;
}
