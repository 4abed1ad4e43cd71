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
  // An array made at its full length counts as sparse, and passes between threads with the index of each value.
  const values: unknown[] = [];
  for (const row of rows) {
    for (const field of fields) {
      const value = (row as Record<string, unknown>)[field];
      values.push(Array.isArray(value) ? JSON.stringify(value) : toStored(value));
    }
  }
  return { sql, count: rows.length, values };
}
