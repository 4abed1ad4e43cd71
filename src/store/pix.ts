import type { PixStatus } from '../core/vocabulary.js';
import type { PixRefund } from '../payments/charge-pix.js';
import { insertInto, type Reader, whereGiven } from './driver.js';
import type { Transaction } from './transaction.js';

/** All callbacks about one Pix, merged. */
export interface StoredPix {
  /** Its `endToEndId`, or a hash of an item that could not be read. */
  id: string;
  key: number;
  provider: string;
  txid: string | null;
  amount: number | null;
  refunds: PixRefund[];
  /** Empty once erased, so that a repeated callback does not bring it back. */
  payerDocument: string | null;
  /** An invalid item as it came. */
  raw: string | null;
  personalAt: number | null;
  status: PixStatus;
  reason: string | null;
  tenant: number | null;
  chargeId: string | null;
  /** Goes up with each change, so that a check knows whether it saw the latest. */
  revision: number;
  /** When it is next to be applied to its charge, or alerted about. */
  checkAt: number | null;
  alertedStatus: PixStatus | null;
}

export interface TxidOwner {
  txid: string;
  tenant: number;
  chargeId: string;
}

type PixRow = Omit<StoredPix, 'refunds'> & { refunds: string };

const INSERT = insertInto(
  'pix',
  `id::text, key, provider::text, txid::text, amount, refunds::text, payerDocument::text, raw::text, personalAt,
    status::text, reason::text, revision, checkAt`,
);

const decode = (row: PixRow): StoredPix => ({ ...row, refunds: JSON.parse(row.refunds) });
const encode = (pix: StoredPix): PixRow => ({ ...pix, refunds: JSON.stringify(pix.refunds) });

export function insertUnknownPix(transaction: Transaction, pix: StoredPix[]): void {
  transaction.write(`${INSERT} ON CONFLICT DO NOTHING`, pix.map(encode));
}

export async function lockPix(transaction: Transaction, ids: string[]): Promise<StoredPix[]> {
  const rows = ids.toSorted().map((id) => ({ id }));
  return (await transaction.each<PixRow>('SELECT * FROM pix WHERE id = r.id::text {FOR UPDATE}', rows)).map(decode);
}

/** Saves what callbacks and checks decide, under `lockPix`. */
export function updatePix(transaction: Transaction, pix: StoredPix[]): void {
  transaction.write(
    `UPDATE pix SET txid = r.txid::text, refunds = r.refunds::text, payer_document = r.payerDocument::text, raw = r.raw::text,
      personal_at = r.personalAt, revision = r.revision, check_at = r.checkAt, alerted_status = r.alertedStatus::text
      WHERE id = r.id::text`,
    pix.map(encode),
  );
}

/** Saves what the payment rules decide, under the lock of the charge's tenant. A hold is checked next, for its alert. */
export function saveVerdicts(transaction: Transaction, pix: StoredPix[]): void {
  transaction.write(
    `UPDATE pix SET status = r.status::text, reason = r.reason::text, tenant = r.tenant, charge_id = r.chargeId::text,
      check_at = COALESCE(r.checkAt, check_at) WHERE id = r.id::text`,
    pix.map((each) => ({ ...each, checkAt: each.status === 'held' ? transaction.now : null })),
  );
}

/** Oldest first for each `txid`. */
export async function pixOfTxids(reader: Reader, txids: string[]): Promise<StoredPix[]> {
  const sql = `SELECT * FROM pix WHERE txid = r.txid::text AND status <> 'invalid' ORDER BY key`;
  return (
    await reader.each<PixRow>(
      sql,
      txids.map((txid) => ({ txid })),
    )
  ).map(decode);
}

export async function findPix(reader: Reader, id: string): Promise<StoredPix | undefined> {
  return (await reader.all<PixRow>('SELECT * FROM pix WHERE id = $id', { id })).map(decode)[0];
}

export async function pixToCheck(reader: Reader, now: number, limit: number): Promise<StoredPix[]> {
  return (
    await reader.all<PixRow>('SELECT * FROM pix WHERE check_at <= $now ORDER BY check_at LIMIT $limit', { now, limit })
  ).map(decode);
}

export async function listPix(
  reader: Reader,
  filter: { provider: string; status?: PixStatus; beforeKey: number; limit: number },
): Promise<StoredPix[]> {
  const rows = await reader.all<PixRow>(
    `SELECT * FROM pix WHERE provider = $provider AND key < $beforeKey${whereGiven([filter.status, 'status = $status'])}
      ORDER BY key DESC LIMIT $limit`,
    filter,
  );
  return rows.map(decode);
}

/** The Pix that this document paid, and the invalid items that mention it in any punctuation. */
export async function pixMentioning(reader: Reader, document: string): Promise<StoredPix[]> {
  const bare = ['.', '-', '/', '\\', ' '].reduce((sql, mark) => `replace(${sql}, '${mark}', '')`, 'upper(raw)');
  const rows = await reader.all<PixRow>(
    `SELECT * FROM pix WHERE payer_document = $document UNION ALL
      SELECT * FROM pix WHERE provider IN (SELECT id FROM providers) AND status = 'invalid' AND {strpos|instr}(${bare}, $document) > 0`,
    { document },
  );
  return rows.map(decode);
}

export async function invalidPixOfTxids(reader: Reader, txids: string[]): Promise<StoredPix[]> {
  const sql = `SELECT * FROM pix WHERE txid = r.txid::text AND status = 'invalid'`;
  return (
    await reader.each<PixRow>(
      sql,
      txids.map((txid) => ({ txid })),
    )
  ).map(decode);
}

export function erasePix(transaction: Transaction, pix: { id: string }[]): void {
  transaction.write(`UPDATE pix SET payer_document = '', raw = NULL, personal_at = NULL WHERE id = r.id::text`, pix);
}

export async function eraseOldPix(transaction: Transaction, before: number, limit: number): Promise<number> {
  const rows = await transaction.all<{ id: string }>(
    'SELECT id FROM pix WHERE personal_at < $before LIMIT $limit {FOR UPDATE SKIP LOCKED}',
    { before, limit },
  );
  erasePix(transaction, rows);
  return rows.length;
}

export function txidOwners(reader: Reader, txids: string[]): Promise<TxidOwner[]> {
  return reader.each(
    'SELECT * FROM txids WHERE txid = r.txid::text',
    txids.map((txid) => ({ txid })),
  );
}

/** If another tenant's transaction takes one first, the unique key fails this one, which then runs again and sees it. */
export function insertTxids(transaction: Transaction, owners: TxidOwner[]): void {
  transaction.write(insertInto('txids', 'txid::text, tenant, chargeId::text'), owners);
}
