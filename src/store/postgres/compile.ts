import { type Compiled, toStored } from '../sql/compile.js';
import type { Statement } from '../sql/statement.js';

export interface StatementWithRows {
  statement: Statement<never>;
  rows: readonly unknown[];
}

const TEXT_TYPE = 25;
const BIGINT_TYPE = 20;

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

/** One statement for several. They cannot see each other's changes, so no two may write to one table. */
export function compileForRows(parts: StatementWithRows[]): Compiled {
  const values: unknown[] = [];
  const texts = parts.map(({ statement, rows }) => {
    const arrays = Object.entries(statement.input).map(([field, { type }]) => {
      const column = rows.map((row) => toStored((row as Record<string, unknown>)[field]));
      return `$${values.push(binaryArray(column, type === 'text'))}::${type === 'text' ? 'text' : 'bigint'}[]`;
    });
    return statement.postgres(`unnest(${arrays.join(', ')}) AS input(${arrays.map((_, at) => `c${at}`).join(', ')})`);
  });
  const last = texts.pop();
  const earlier = texts.map((text, at) => `w${at} AS (${text})`);
  return { text: earlier.length > 0 ? `WITH ${earlier.join(', ')} ${last}` : `${last}`, values };
}
