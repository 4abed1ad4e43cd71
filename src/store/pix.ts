import { type Expression, sql } from 'kysely';
import type { PixStatus } from '../core/vocabulary.js';
import type { PixRefund } from '../payments/charge-pix.js';
import type { Reader } from './driver.js';
import { insertInto, insertNewInto, selectFrom, updateOf } from './sql/bulk.js';
import { contains, db } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { pick, type RowOf, text } from './sql/table.js';
import { pix as table, txids as txidTable } from './tables/index.js';
import type { Transaction } from './transaction.js';

type PixRow = RowOf<typeof table>;

export type StoredPix = Omit<PixRow, 'refunds'> & { refunds: PixRefund[] };

export type TxidOwner = RowOf<typeof txidTable>;

const ALL = db.selectFrom('pix').select(table.fields);
const INSERT_NEW = insertNewInto(table);
const LOCK = selectFrom(table, ['id'], { forUpdate: true });
const UPDATE = updateOf(table, [
  'txid',
  'refunds',
  'payerDocument',
  'raw',
  'personalAt',
  'revision',
  'checkAt',
  'alertedStatus',
]);
const SAVE_VERDICT = perRow(
  pick(table.columns, ['id', 'status', 'reason', 'tenant', 'chargeId', 'checkAt']),
  ({ id, checkAt, ...verdict }) =>
    db
      .updateTable('pix')
      .set(({ fn }) => ({ ...verdict, checkAt: fn.coalesce(checkAt, 'checkAt') }))
      .where('id', '=', id),
);
const VALID_OF_TXID = perRow({ txid: text() }, ({ txid }) =>
  ALL.where('txid', '=', txid).where('status', '<>', 'invalid').orderBy('key'),
);
const INVALID_OF_TXID = perRow({ txid: text() }, ({ txid }) =>
  ALL.where('txid', '=', txid).where('status', '=', 'invalid'),
);
const ERASE = perRow({ id: text() }, ({ id }) =>
  db.updateTable('pix').set({ payerDocument: '', raw: null, personalAt: null }).where('id', '=', id),
);
const OWNER = selectFrom(txidTable, ['txid']);
const INSERT_TXID = insertInto(txidTable);

const decode = (row: PixRow): StoredPix => ({ ...row, refunds: JSON.parse(row.refunds) });
const encode = (pix: StoredPix): PixRow => ({ ...pix, refunds: JSON.stringify(pix.refunds) });

export function insertUnknownPix(transaction: Transaction, pix: StoredPix[]): void {
  transaction.write(INSERT_NEW, pix.map(encode));
}

export async function lockPix(transaction: Transaction, ids: string[]): Promise<StoredPix[]> {
  const rows = ids.toSorted().map((id) => ({ id }));
  return (await transaction.each(LOCK, rows)).map(decode);
}

/** Saves what callbacks and checks decide, under `lockPix`. */
export function updatePix(transaction: Transaction, pix: StoredPix[]): void {
  transaction.write(UPDATE, pix.map(encode));
}

/** Saves what the payment rules decide, under the lock of the charge's tenant. A hold is checked next, for its alert. */
export function saveVerdicts(transaction: Transaction, pix: StoredPix[]): void {
  transaction.write(
    SAVE_VERDICT,
    pix.map((each) => ({ ...each, checkAt: each.status === 'held' ? transaction.now : null })),
  );
}

/** Oldest first for each `txid`. */
export async function pixOfTxids(reader: Reader, txids: string[]): Promise<StoredPix[]> {
  const rows = txids.map((txid) => ({ txid }));
  return (await reader.each(VALID_OF_TXID, rows)).map(decode);
}

export async function findPix(reader: Reader, id: string): Promise<StoredPix | undefined> {
  return (await reader.all(ALL.where('id', '=', id))).map(decode)[0];
}

export async function pixToCheck(reader: Reader, now: number, limit: number): Promise<StoredPix[]> {
  return (await reader.all(ALL.where('checkAt', '<=', now).orderBy('checkAt').limit(limit))).map(decode);
}

export async function listPix(
  reader: Reader,
  filter: { provider: string; status?: PixStatus; beforeKey: number; limit: number },
): Promise<StoredPix[]> {
  let query = ALL.where('provider', '=', filter.provider).where('key', '<', filter.beforeKey);
  if (filter.status) query = query.where('status', '=', filter.status);
  return (await reader.all(query.orderBy('key', 'desc').limit(filter.limit))).map(decode);
}

/** The Pix that this document paid, and the invalid items that mention it in any punctuation. */
export async function pixMentioning(reader: Reader, document: string): Promise<StoredPix[]> {
  const bare = [...'.-/\\ '].reduce<Expression<string>>(
    (raw, mark) => sql`replace(${raw}, ${mark}, '')`,
    sql`upper(raw)`,
  );
  const invalid = ALL.where('provider', 'in', db.selectFrom('providers').select('id')).where('status', '=', 'invalid');
  const query = ALL.where('payerDocument', '=', document).unionAll(invalid.where(contains(bare, document)));
  return (await reader.all(query)).map(decode);
}

export async function invalidPixOfTxids(reader: Reader, txids: string[]): Promise<StoredPix[]> {
  const rows = txids.map((txid) => ({ txid }));
  return (await reader.each(INVALID_OF_TXID, rows)).map(decode);
}

export function erasePix(transaction: Transaction, pix: { id: string }[]): void {
  transaction.write(ERASE, pix);
}

export async function eraseOldPix(transaction: Transaction, before: number, limit: number): Promise<number> {
  const rows = await transaction.all(
    db.selectFrom('pix').select('id').where('personalAt', '<', before).limit(limit).forUpdate().skipLocked(),
  );
  erasePix(transaction, rows);
  return rows.length;
}

export function txidOwners(reader: Reader, txids: string[]): Promise<TxidOwner[]> {
  return reader.each(
    OWNER,
    txids.map((txid) => ({ txid })),
  );
}

/** If another tenant's transaction takes one first, the unique key fails this one, which then runs again and sees it. */
export function insertTxids(transaction: Transaction, owners: TxidOwner[]): void {
  transaction.write(INSERT_TXID, owners);
}
