import type { Delivery } from './deliveries.js';
import type { Reader } from './driver.js';
import { ROW_REF, type RowRef } from './resources.js';
import { insertNewInto, upsertInto } from './sql/bulk.js';
import { db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import type { RowOf } from './sql/table.js';
import { attempts } from './tables/index.js';
import type { Transaction } from './transaction.js';

export type AttemptRow = RowOf<typeof attempts>;

/** An attempt's row can be there already, put in by `eraseResponses`. What that left empty stays so. */
const INSERT = upsertInto(attempts, ['responseBody', 'requestHeaders', 'error']);
const INSERT_BLANK = insertNewInto(attempts);
const eraseStatement = (headersToo: boolean) =>
  perRow(ROW_REF, ({ tenant, key }) =>
    db
      .updateTable('attempts')
      .set((eb) => ({
        responseBody: null,
        error: eb.case().when('errorCode', '=', 'REDIRECT').then('A redirect').else(eb.ref('error')).end(),
        requestHeaders: headersToo ? '{}' : undefined,
      }))
      .where('tenant', '=', tenant)
      .where('delivery', '=', key),
  );
const [ERASE_ANSWERS, ERASE_WITH_HEADERS] = [eraseStatement(false), eraseStatement(true)];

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

/**
 * A receiver may have echoed what it was sent, in its body or in a redirect's address. An attempt in flight finishes,
 * and its answer could do the same, so a blank row takes its place in the log beforehand. The caller has locked the
 * deliveries.
 */
export function eraseResponses(transaction: Transaction, deliveries: Delivery[], { headersToo = false } = {}): void {
  transaction.write(headersToo ? ERASE_WITH_HEADERS : ERASE_ANSWERS, deliveries);
  const blank = {
    statusCode: null,
    errorCode: null,
    error: null,
    durationMs: 0,
    url: '',
    requestHeaders: '{}',
    responseBody: null,
  };
  transaction.write(
    INSERT_BLANK,
    deliveries
      .filter(({ lease }) => lease !== null)
      .map(({ tenant, key, logged, attempts }) => ({
        ...blank,
        tenant,
        delivery: key,
        position: logged + 1,
        attempt: attempts + 1,
        createdAt: transaction.now,
      })),
  );
}
