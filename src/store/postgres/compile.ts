import { getOrAdd } from '../../core/collections.js';
import { forEngine, ROW_FIELD, toStored } from '../driver.js';

export interface Statement {
  text: string;
  values: unknown[];
}

export interface RowsQuery {
  sql: string;
  rows: readonly object[];
}

const TEXT_TYPE = 25;
const BIGINT_TYPE = 20;
const plain = new Map<string, { text: string; names: string[] }>();
const perRow = new Map<string, { text: string; fields: [name: string, isText: boolean][] }>();

export function statementFor(sql: string, parameters: object): Statement {
  const { text, names } = getOrAdd(plain, sql, () => {
    const names: string[] = [];
    const text = forEngine(sql, 'postgres')
      .replace(/IN \((\$\w+)\.\.\.\)/g, '= ANY($1)')
      .replace(/\$(\w+)/g, (_, name) => `$${names.push(name)}`);
    return { text, names };
  });
  return { text, values: names.map((name) => toStored((parameters as Record<string, unknown>)[name])) };
}

/**
 * Turns a query about one row into a query about all of `@rows`. LATERAL with OFFSET 0 makes the planner look each
 * row up by itself, even when its statistics say that a table which has just filled up is empty.
 */
function overAllRows(sql: string): string {
  if (sql.startsWith('SELECT')) return `SELECT q.* FROM @rows, LATERAL (SELECT * FROM (${sql}) s OFFSET 0) q`;
  if (sql.startsWith('INSERT')) return sql.replace(/VALUES \((.*?)\)(\s+ON CONFLICT|$)/s, 'SELECT $1 FROM @rows$2');
  if (sql.startsWith('UPDATE')) return sql.replace(/\sWHERE\s/, ' FROM @rows WHERE ');
  const found = `SELECT q.ctid FROM @rows, LATERAL (${sql.replace('DELETE', 'SELECT ctid')} OFFSET 0) q`;
  return `DELETE FROM ${tableOf(sql)} WHERE ctid = ANY(ARRAY(${found}))`;
}

function compilePerRow(sql: string) {
  const types = new Map<string, boolean>();
  const text = forEngine(sql, 'postgres')
    .trim()
    .replace(ROW_FIELD, (_, name, cast) => {
      types.set(name, Boolean(cast));
      return `r.c${[...types.keys()].indexOf(name)}`;
    });
  return { text: overAllRows(text), fields: [...types] };
}

export const tableOf = (sql: string): string => /(?:INTO|UPDATE|FROM) (\w+)/.exec(sql)?.[1] ?? '';

/** One column of the rows, in PostgreSQL's binary array format, which neither side has to escape or parse. */
function binaryArray(values: unknown[], isText: boolean): Buffer {
  let size = 20;
  for (const value of values) size += 4 + (value === null ? 0 : isText ? Buffer.byteLength(value as string) : 8);
  const buffer = Buffer.allocUnsafe(size);
  let at = 0;
  for (const word of [1, 1, isText ? TEXT_TYPE : BIGINT_TYPE, values.length, 1]) at = buffer.writeInt32BE(word, at);
  for (const value of values) {
    if (value === null) at = buffer.writeInt32BE(-1, at);
    else if (isText) {
      const length = buffer.write(value as string, at + 4);
      at = buffer.writeInt32BE(length, at) + length;
    } else {
      at = buffer.writeInt32BE(8, at);
      at = buffer.writeInt32BE(Math.floor((value as number) / 2 ** 32), at);
      at = buffer.writeUInt32BE((value as number) >>> 0, at);
    }
  }
  return buffer;
}

/** One statement for several queries. They cannot see each other's changes, so no two may write to one table. */
export function statementForRows(queries: RowsQuery[]): Statement {
  const values: unknown[] = [];
  const texts = queries.map(({ sql, rows }) => {
    const { text, fields } = getOrAdd(perRow, sql, () => compilePerRow(sql));
    const arrays = fields.map(([name, isText]) => {
      const column = rows.map((row) => toStored((row as Record<string, unknown>)[name]));
      return `$${values.push(binaryArray(column, isText))}::${isText ? 'text' : 'bigint'}[]`;
    });
    return text.replace(
      '@rows',
      () => `unnest(${arrays.join(', ')}) AS r(${fields.map((_, at) => `c${at}`).join(', ')})`,
    );
  });
  const last = texts.pop();
  const earlier = texts.map((text, at) => `w${at} AS (${text})`);
  return { text: earlier.length > 0 ? `WITH ${earlier.join(', ')} ${last}` : `${last}`, values };
}
