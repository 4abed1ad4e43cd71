import {
  type AliasedRawBuilder,
  DummyDriver,
  type Expression,
  Kysely,
  PostgresAdapter,
  PostgresIntrospector,
  PostgresQueryCompiler,
  type RawBuilder,
  type RootOperationNode,
  type SqlBool,
  sql,
} from 'kysely';
import type * as tables from '../tables/index.js';
import { EngineChoice } from './compile.js';
import type { Engine, RowOf } from './table.js';

type Declared = (typeof tables)[keyof typeof tables];

export type Database = { [Table in Declared as Table['name']]: RowOf<Table> };

/** Builds and types queries. It is connected to nothing: a `Reader` compiles them for its engine, and runs them. */
export const db = new Kysely<Database>({
  dialect: {
    createAdapter: () => new PostgresAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (of) => new PostgresIntrospector(of),
    createQueryCompiler: () => new PostgresQueryCompiler(),
  },
});

/** What `db` builds, or Kysely's `sql` template. */
export type Query<Row> = { execute(): Promise<Row[]>; toOperationNode(): RootOperationNode } | RawBuilder<Row>;

/** A part of a query that the two engines spell differently. */
export const perEngine = <Value>(spellings: Record<Engine, Expression<unknown>>): RawBuilder<Value> =>
  sql<Value>`${new EngineChoice(spellings)}`;

/** A table to select from. SQLite has no statistics here, so it is told which index to use. */
export function indexedBy<Name extends keyof Database, Alias extends string>(
  name: Name,
  alias: Alias,
  index: string,
): AliasedRawBuilder<Database[Name], Alias> {
  const hint = perEngine({ sqlite: sql` INDEXED BY ${sql.id(index)}`, postgres: sql`` });
  return sql<Database[Name]>`${sql.table(name)}`.as<Alias>(sql`${sql.id(alias)}${hint}`);
}

/** A number's column, written so that neither engine uses an index on it: another condition has the better index. */
export const unindexed = (column: Expression<number | null>): RawBuilder<number> => sql`${column} + 0`;

/**
 * A condition that no index may serve, for a query with a LIMIT. PostgreSQL expects half of the rows to meet it. After
 * `unindexed` it expects almost none, and then reads and sorts them all instead of stopping at the limit.
 */
export const unindexedFilter = (condition: Expression<SqlBool>): RawBuilder<boolean> =>
  sql`COALESCE(${condition}, false)`;

/** Unlike LIKE, it gives no character of `part` a special meaning. */
export const contains = (whole: Expression<string | null>, part: string | Expression<string>): RawBuilder<boolean> =>
  sql`${perEngine({ postgres: sql`strpos`, sqlite: sql`instr` })}(${whole}, ${part}) > 0`;
