import type { Reader } from './driver.js';
import { ROW_REF, type RowRef } from './resources.js';
import { insertInto } from './sql/bulk.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import type { RowOf } from './sql/table.js';
import { attempts } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type AttemptRow = RowOf<typeof attempts>;

const INSERT = insertInto(attempts);
const ERASE_RESPONSES = perRow(ROW_REF, ({ tenant, key }) =>
  db
    .updateTable('attempts')
    .set((eb) => ({
      responseBody: null,
      error: eb.case().when('errorCode', '=', 'REDIRECT').then('A redirect').else(eb.ref('error')).end(),
    }))
    .where('tenant', '=', tenant)
    .where('delivery', '=', key),
);

export function insertAttempts(transaction: Transaction, rows: AttemptRow[]): void {
  transaction.write(INSERT, rows);
}

export function attemptsOf(reader: Reader, { tenant, key }: RowRef, positions: number[]): Promise<AttemptRow[]> {
  return reader.all(
    db
      .selectFrom('attempts')
      .select(attempts.fields)
      .where('tenant', '=', tenant)
      .where('delivery', '=', key)
      .where('position', 'in', positions)
      .orderBy('position'),
  );
}

/** A receiver may have echoed what it was sent, in its body or in a redirect's address. */
export function eraseResponses(transaction: Transaction, deliveries: RowRef[]): void {
  transaction.write(ERASE_RESPONSES, deliveries);
}
