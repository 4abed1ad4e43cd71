import { getOrAdd } from '../../core/collections.js';
import { forEngine, toStored } from '../driver.js';
import type { Step } from './protocol.js';

const compiled = new Map<string, { sql: string; fields: string[] }>();

function compile(source: string) {
  const fields: string[] = [];
  const sql = forEngine(source, 'sqlite')
    .replace(/IN \((\$\w+)\.\.\.\)/g, 'IN (SELECT value FROM json_each($1))')
    .replace(/(?:\$|\br\.)(\w+)(?:::text)?/g, (_, field) => {
      fields.push(field);
      return '?';
    })
    // SQLite plans a statement again whenever a bare LIMIT parameter is bound.
    .replaceAll('LIMIT ?', 'LIMIT 0 + ?');
  return { sql, fields };
}

export function stepFor(source: string, rows: readonly object[] = [{}]): Step {
  const { sql, fields } = getOrAdd(compiled, source, () => compile(source));
  const values: unknown[] = new Array(rows.length * fields.length);
  let at = 0;
  for (const row of rows) {
    for (const field of fields) {
      const value = (row as Record<string, unknown>)[field];
      values[at++] = Array.isArray(value) ? JSON.stringify(value) : toStored(value);
    }
  }
  return { sql, count: rows.length, values };
}
