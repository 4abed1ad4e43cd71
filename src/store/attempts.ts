import type { FailureCode } from '../core/vocabulary.js';
import { insertInto, type Reader } from './driver.js';
import type { RowRef } from './resources.js';
import type { Transaction } from './transaction.js';

export interface AttemptRow {
  tenant: number;
  delivery: number;
  /** Its place in the delivery's log, from 1. */
  position: number;
  /** Its number within its budget, which a replay starts again. */
  attempt: number;
  statusCode: number | null;
  errorCode: FailureCode | null;
  error: string | null;
  durationMs: number;
  createdAt: number;
  url: string;
  /** JSON. */
  requestHeaders: string;
  responseBody: string | null;
}

const INSERT = insertInto(
  'attempts',
  `tenant, delivery, position, attempt, statusCode, errorCode::text, error::text, durationMs, createdAt, url::text,
    requestHeaders::text, responseBody::text`,
);

export function insertAttempts(transaction: Transaction, attempts: AttemptRow[]): void {
  transaction.write(INSERT, attempts);
}

export function attemptsOf(reader: Reader, delivery: RowRef): Promise<AttemptRow[]> {
  return reader.all('SELECT * FROM attempts WHERE tenant = $tenant AND delivery = $key ORDER BY position', delivery);
}

/** A receiver may have echoed what it was sent, in its body or in a redirect's address. */
export function eraseResponses(transaction: Transaction, deliveries: RowRef[]): void {
  transaction.write(
    `UPDATE attempts SET response_body = NULL, error = CASE WHEN error_code = 'REDIRECT' THEN 'A redirect' ELSE error END
      WHERE tenant = r.tenant AND delivery = r.key`,
    deliveries,
  );
}
