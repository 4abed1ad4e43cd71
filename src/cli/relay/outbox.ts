import type pg from 'pg';
import { codeOf, messageOf, SetupError } from '../../core/errors.js';
import { hangUp, Primary } from '../../store/postgres/primary.js';

export const OUTBOX_SCHEMA = `CREATE TABLE IF NOT EXISTS arauto_outbox (
  id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  -- A report, as JSON. It is text, so that its digits and key order stay, and a bad one cannot fail your transaction.
  report text NOT NULL,
  -- Lets Arauto recognise a report that is sent again after a crash.
  idempotency_key uuid NOT NULL DEFAULT gen_random_uuid(),
  created_at timestamptz NOT NULL DEFAULT clock_timestamp(),
  -- Why Arauto refused the report. Set it back to NULL to have the row sent again.
  error text
);
CREATE INDEX IF NOT EXISTS arauto_outbox_waiting ON arauto_outbox (id) WHERE error IS NULL;`;

export interface OutboxRow {
  id: string;
  /** Null if it is larger than `MAX_ROW_BYTES`. */
  report: string | null;
  idempotencyKey: string;
  createdAt: string;
}

/** What became of the rows that were sent. A row in no list is sent again in the next turn. */
export interface Settlement {
  acknowledged: string[];
  refused: { id: string; error: string }[];
  /** Arauto failed at these rows alone, as when their tenant's dialect throws. They are sent again later. */
  postponed: string[];
}

export const MAX_ROW_BYTES = 4 * 1024 * 1024;
const BATCH_ROWS = 500;
const BATCH_BYTES = 512 * 1024;
const POSTPONE_MS = 5000;
const QUERY_TIMEOUT_MS = 10_000;

// Relays take turns, so that reports about one payment keep their order. The lock ends with the transaction, which
// PostgreSQL ends if its relay dies or freezes.
const BEGIN_TURN = `BEGIN ISOLATION LEVEL READ COMMITTED READ WRITE;
  SET LOCAL idle_in_transaction_session_timeout = '20s';
  SET LOCAL statement_timeout = ${QUERY_TIMEOUT_MS}`;
const TAKE_LOCK = `SELECT pg_try_advisory_xact_lock(hashtext('arauto relay'), 'arauto_outbox'::regclass::oid::int) AS taken`;

// A turn starts from the oldest row that is left and not postponed. A cursor would skip a row whose transaction commits late.
const OLDEST_ROWS = `SELECT id::text, CASE WHEN bytes <= ${MAX_ROW_BYTES} THEN report END AS report,
    idempotency_key::text AS "idempotencyKey", to_json(created_at) AS "createdAt"
  FROM (
    SELECT id, report, idempotency_key, created_at, octet_length(report) AS bytes,
      sum(octet_length(report)) OVER (ORDER BY id) AS bytes_so_far
    FROM arauto_outbox WHERE error IS NULL AND id NOT IN (SELECT unnest($1::bigint[])) ORDER BY id LIMIT ${BATCH_ROWS}
  ) oldest
  WHERE bytes_so_far - bytes < ${BATCH_BYTES} ORDER BY oldest.id`;
const DELETE_ROWS = 'DELETE FROM arauto_outbox WHERE id = ANY($1::bigint[])';
const MARK_REFUSED = `UPDATE arauto_outbox SET error = refused.error
  FROM unnest($1::bigint[], $2::text[]) AS refused (id, error) WHERE arauto_outbox.id = refused.id`;

/** Waiting does not mend a missing table, column or grant, whose codes begin with 42. */
function explained(error: unknown): unknown {
  if (codeOf(error) === '42P01')
    return new SetupError('The source has no table arauto_outbox. `arauto relay --print-schema` prints it.');
  return codeOf(error).startsWith('42') ? new SetupError(`The source refused: ${messageOf(error)}`) : error;
}

/** The table in the gateway's own database. */
export class Outbox {
  private client: pg.Client | undefined;
  private readonly primary: Primary;
  /** Turns pass these rows over, or a batch's worth of them would hold up all that come after. */
  private readonly postponed = new Set<string>();
  private retryAt = 0;

  constructor(url: string) {
    this.primary = new Primary(url);
  }

  /** Gives the oldest waiting rows to `send`, and saves what became of them. Nothing is sent during another's turn. */
  async takeTurn(send: (rows: OutboxRow[]) => Promise<Settlement>): Promise<Settlement> {
    try {
      this.client ??= (await this.primary.connect({ query_timeout: QUERY_TIMEOUT_MS })).client;
      const { client } = this;
      await client.query(BEGIN_TURN);
      const isOurs = (await client.query<{ taken: boolean }>(TAKE_LOCK)).rows[0]?.taken;
      const rows = isOurs ? (await client.query<OutboxRow>(OLDEST_ROWS, [[...this.postponed]])).rows : [];
      const settlement = await send(rows);
      const { acknowledged, refused } = settlement;
      if (acknowledged.length > 0) await client.query(DELETE_ROWS, [acknowledged]);
      if (refused.length > 0)
        await client.query(MARK_REFUSED, [refused.map(({ id }) => id), refused.map(({ error }) => error)]);
      await client.query('COMMIT');
      this.postpone(settlement.postponed);
      return settlement;
    } catch (error) {
      // The next turn connects anew, which after a failover finds the new primary.
      this.close();
      throw explained(error);
    }
  }

  /** Postponed rows come again only after a turn that has got past them all, however many they are. */
  private postpone(ids: string[]): void {
    if (ids.length === 0 && performance.now() >= this.retryAt) this.postponed.clear();
    if (this.postponed.size === 0) this.retryAt = performance.now() + POSTPONE_MS;
    for (const id of ids) this.postponed.add(id);
  }

  close(): void {
    if (this.client) hangUp(this.client);
    this.client = undefined;
  }
}
