import { getOrAdd } from '../../core/collections.js';

export type Engine = 'sqlite' | 'postgres';

export interface Column<Value = unknown> {
  readonly type: 'integer' | 'text' | 'flag';
  readonly nullable: boolean;
  /** Never set. It carries the type of the column's values. */
  readonly value?: Value;
}

export type Columns = Record<string, Column>;

/** A whole number: `bigint` or `integer` in the schema. */
export const integer = (): Column<number> => ({ type: 'integer', nullable: false });

export const text = <Value extends string = string>(): Column<NoInfer<Value>> => ({ type: 'text', nullable: false });

/** A boolean: `smallint` in the schema. Both drivers read every `smallint` column as a boolean. */
export const flag = (): Column<boolean> => ({ type: 'flag', nullable: false });

export const nullable = <Value>({ type }: Column<Value>): Column<Value | null> => ({ type, nullable: true });

export type ValuesOf<Of extends Columns> = { [Name in keyof Of]: Of[Name] extends Column<infer Value> ? Value : never };

export type FieldOf<Of extends Columns> = keyof Of & string;

export interface Table<Name extends string = string, Of extends Columns = Columns, Key extends string = string> {
  readonly name: Name;
  readonly columns: Of;
  /** The names of the columns, for a read that wants them all. */
  readonly fields: FieldOf<Of>[];
  /** The fields that identify a row. */
  readonly key: Key[];
  readonly primaryKey: Record<Engine, string[]>;
}

export type RowOf<Of extends { columns: Columns }> = ValuesOf<Of['columns']>;

/** Declares a table that the migrations create. A field is its column's name in camelCase. */
export function table<Name extends string, Of extends Columns, Key extends FieldOf<Of>>(
  name: Name,
  columns: Of,
  key: Key[],
): Table<Name, Of, Key> {
  return { name, columns, fields: Object.keys(columns), key, primaryKey: { postgres: key, sqlite: key } };
}

/**
 * A table whose rows are identified by their tenant and a key from `Transaction.nextKey`. SQLite's primary key is that
 * key alone, so that inserts touch the table's last page: its sole server never gives a key out twice.
 */
export function tenantTable<Name extends string, Of extends Columns>(name: Name, columns: Of) {
  const declared = table(name, { key: integer(), tenant: integer(), ...columns }, ['tenant', 'key']);
  return { ...declared, primaryKey: { postgres: declared.key, sqlite: ['key'] } } as typeof declared;
}

/** Every query converts its names, and they all come from the source code, so they are few. */
function remembering(convert: (name: string) => string): (name: string) => string {
  const known = new Map<string, string>();
  return (name) => getOrAdd(known, name, () => convert(name));
}

export const columnName = remembering((field) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));

export const fieldName = remembering((column) => column.replace(/_(\w)/g, (_, letter) => letter.toUpperCase()));

/** Such as `d.tenant` for each field, to select them in a join. */
export const prefixed = <Alias extends string, Field extends string>(alias: Alias, fields: readonly Field[]) =>
  fields.map((field): `${Alias}.${Field}` => `${alias}.${field}`);

export function pick<Of extends Columns, Field extends FieldOf<Of>>(
  columns: Of,
  fields: readonly Field[],
): Pick<Of, NoInfer<Field>> {
  return Object.fromEntries(fields.map((field) => [field, columns[field]])) as Pick<Of, Field>;
}
