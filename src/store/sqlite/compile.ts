import { compile, toStored } from '../sql/compile.js';
import type { Query } from '../sql/query.js';
import type { Statement } from '../sql/statement.js';
import type { Step } from './protocol.js';

/** An INSERT of several rows is quicker than several INSERTs. A few fixed sizes keep the prepared statements few. */
const ROWS_AT_ONCE = [16, 4, 1];

export const stepForText = (sql: string): Step => ({ sql, count: 1, values: [] });

export function stepForQuery(query: Query<unknown>): Step {
  const { text, values } = compile('sqlite', query.toOperationNode());
  return { sql: text, count: 1, values };
}

function valuesOf(fields: string[], rows: readonly unknown[]): unknown[] {
  // An array made at its full length counts as sparse, and passes between threads with the index of each value.
  const values: unknown[] = [];
  for (const row of rows) for (const field of fields) values.push(toStored((row as Record<string, unknown>)[field]));
  return values;
}

export function stepsForRows<Input>({ sqlite }: Statement<Input>, rows: readonly Input[]): Step[] {
  const { text, fields, forRows } = sqlite;
  if (!forRows) return [{ sql: text, count: rows.length, values: valuesOf(fields, rows) }];
  const steps: Step[] = [];
  let done = 0;
  for (const size of ROWS_AT_ONCE) {
    const count = Math.floor((rows.length - done) / size);
    if (count > 0)
      steps.push({ sql: forRows(size), count, values: valuesOf(fields, rows.slice(done, done + count * size)) });
    done += count * size;
  }
  return steps;
}
