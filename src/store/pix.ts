import { type Expression, sql } from 'kysely';
import { copyOf } from '../core/collections.js';
import { timeOfKey } from '../core/ids.js';
import { stateIf } from '../payments/kinds.js';
import type { ChargeId, Pix } from '../payments/ledger/pix.js';
import type { Standing } from '../payments/ledger/standing.js';
import type { Reader } from './driver.js';
import type { Resource } from './resources.js';
import { selectFrom, upsertInto } from './sql/bulk.js';
import { contains, db, indexedBy, unindexedFilter } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { integer, type RowOf, text } from './sql/table.js';
import { pix as table } from './tables/index.js';
import type { Transaction } from './transaction.js';

type PixRow = RowOf<typeof table>;

export interface StoredPix extends Pix, Standing, Pick<PixRow, 'personalAt' | 'checkAt' | 'alerted'> {}

const ALL = db.selectFrom('pix').select(table.fields);
const SHOWN = ALL.where('status', '<>', 'unseen');
const isWaiting = unindexedFilter(sql`status IN ('unmatched', 'held')`);

const FIND = selectFrom(table, ['id']);
const LOCK = selectFrom(table, ['id'], { forUpdate: true });
const SAVE = upsertInto(table);
const OF_CHARGE = perRow({ tenant: integer(), id: text(), limit: integer() }, ({ tenant, id, limit }) =>
  db
    .selectFrom(indexedBy('pix', 'p', 'pix_of_charge'))
    .select(table.fields)
    .where('tenant', '=', tenant)
    .where('chargeId', '=', id)
    .orderBy('key')
    .limit(limit),
);
const UNLINKED_OF_TXID = perRow({ txid: text() }, ({ txid }) =>
  ALL.where('txid', '=', txid).where(unindexedFilter(sql`tenant IS NULL`)),
);
const RECHECK_TXID = perRow({ txid: text(), now: integer() }, ({ txid, now }) =>
  db.updateTable('pix').set({ checkAt: now }).where('txid', '=', txid).where(isWaiting),
);
// No index has the references, so this reads all unmatched Pix. It runs only when a charge claims a crowded name.
const RECHECK_REFERENCE = perRow({ quoted: text(), now: integer() }, ({ quoted, now }) =>
  db.updateTable('pix').set({ checkAt: now }).where('status', '=', 'unmatched').where(contains(sql`record`, quoted)),
);
const RECHECK_CHARGE = perRow({ tenant: integer(), id: text(), now: integer() }, ({ tenant, id, now }) =>
  db.updateTable('pix').set({ checkAt: now }).where('tenant', '=', tenant).where('chargeId', '=', id).where(isWaiting),
);
const POSTPONE = perRow({ id: text(), until: integer() }, ({ id, until }) =>
  db.updateTable('pix').set({ checkAt: until }).where('id', '=', id),
);
// An empty document still tells that the Pix named a payer, and an empty name that the Pix has been erased.
const ERASE = perRow({ id: text() }, ({ id }) =>
  db
    .updateTable('pix')
    .set({
      payerDocument: sql`substr(payer_document, 1, 0)`,
      payerName: '',
      message: null,
      raw: null,
      personalAt: null,
    })
    .where('id', '=', id),
);

export const paidAtOf = ({ paidAt, key }: Pix): number => paidAt ?? timeOfKey(key);

export function decodePix({ record, alias, paidAt, ...columns }: PixRow): StoredPix {
  const invalid = columns.status === 'invalid' ? columns.reason : undefined;
  return Object.assign(JSON.parse(record), columns, { invalid });
}

function encode(pix: StoredPix): PixRow {
  const { endToEndId, references, components, receiverKey, foreignKey, paidAt, refunds, refundedTotals } = pix;
  const { remainders, medNotice, rulesChanged, resolution, roles } = pix;
  return Object.assign(copyOf(pix), {
    alias: endToEndId === pix.id ? null : endToEndId,
    revoked: Boolean(pix.revoked),
    paidAt: paidAtOf(pix),
    record: JSON.stringify({
      endToEndId,
      references,
      components,
      receiverKey,
      foreignKey,
      paidAt,
      refunds,
      refundedTotals,
      remainders,
      medNotice,
      rulesChanged,
      resolution,
      roles,
    }),
  });
}

const inOrder = (ids: string[]) => ids.toSorted().map((id) => ({ id }));

export const pixByIds = async (reader: Reader, ids: string[]): Promise<StoredPix[]> =>
  (await reader.each(FIND, inOrder(ids))).map(decodePix);

export const lockPix = async (transaction: Transaction, ids: string[]): Promise<StoredPix[]> =>
  (await transaction.each(LOCK, inOrder(ids))).map(decodePix);

/** Under `lockPix`. A new Pix is guarded by the new link under its id, which is inserted first. */
export function savePix(transaction: Transaction, pix: StoredPix[]): void {
  transaction.write(SAVE, pix.map(encode));
}

/** The Pix with this id or end-to-end id, and then the invalid items that gave it as theirs. */
export async function pixNamed(reader: Reader, name: string): Promise<StoredPix[]> {
  const rows = await reader.all(
    SHOWN.where('id', '=', name)
      .unionAll(SHOWN.where('alias', '=', name))
      .limit(100),
  );
  return rows.map(decodePix).sort((a, b) => Number(Boolean(a.invalid)) - Number(Boolean(b.invalid)) || a.key - b.key);
}

export const findPix = async (reader: Reader, name: string): Promise<StoredPix | undefined> =>
  (await pixNamed(reader, name))[0];

/** The Pix of those resources that are live charges: at most `limit` of each, oldest first, and any that it remembers. */
export async function pixOfCharges(reader: Reader, resources: Resource[], limit = 2 ** 31 - 1): Promise<StoredPix[]> {
  const charges = resources.flatMap(({ tenant, test, payment }) => {
    const charge = test ? undefined : stateIf('charge', payment);
    return charge?.knownPix ? { tenant, id: charge.id, limit, knownPix: charge.knownPix } : [];
  });
  const [owned, known] = await Promise.all([
    reader.each(OF_CHARGE, charges),
    pixByIds(
      reader,
      charges.flatMap(({ knownPix }) => knownPix),
    ),
  ]);
  const byId = new Map([...owned.map(decodePix), ...known].map((pix) => [pix.id, pix]));
  return [...byId.values()].filter(({ status }) => status !== 'unseen').sort((a, b) => a.key - b.key);
}

/** The invalid items with these txids, and the Pix with them that are linked to no charge. */
export async function unlinkedPixOfTxids(reader: Reader, txids: string[]): Promise<StoredPix[]> {
  const rows = await reader.each(
    UNLINKED_OF_TXID,
    txids.map((txid) => ({ txid })),
  );
  return rows.map(decodePix).filter(({ status }) => status !== 'unseen');
}

export async function pixToCheck(reader: Reader, now: number, limit: number): Promise<StoredPix[]> {
  const rows = await reader.all(ALL.where('checkAt', '<=', now).orderBy('checkAt').orderBy('key').limit(limit));
  return rows.map(decodePix);
}

/** Leaves the Pix of crowded references and charges to the job, since one commit reads only the first few of them. */
export function recheckLater(transaction: Transaction, references: string[], charges: ChargeId[]): void {
  if (references.length + charges.length === 0) return;
  const { now } = transaction;
  transaction.write(
    RECHECK_TXID,
    references.map((txid) => ({ txid, now })),
  );
  transaction.write(
    RECHECK_REFERENCE,
    references.map((reference) => ({ quoted: JSON.stringify(reference), now })),
  );
  transaction.write(
    RECHECK_CHARGE,
    charges.map((charge) => ({ ...charge, now })),
  );
}

export function postponeChecks(transaction: Transaction, ids: string[], until: number): void {
  transaction.write(
    POSTPONE,
    inOrder(ids).map(({ id }) => ({ id, until })),
  );
}

/** A revoked provider's Pix that pay no charge are held from now on. The job then judges each one and alerts. */
export async function holdPixOfProvider(transaction: Transaction, provider: string): Promise<void> {
  const reason = sql<string>`COALESCE(reason, 'provider_revoked')`;
  const hold = db.updateTable('pix').set({ revoked: true, status: 'held', reason, checkAt: transaction.now });
  await transaction.all(
    hold.where('status', 'in', ['unmatched', 'held']).where(unindexedFilter(sql`provider = ${provider}`)),
  );
}

/** The Pix that this document paid, and the invalid items that mention it in any punctuation. */
export async function pixMentioning(reader: Reader, document: string): Promise<StoredPix[]> {
  const bare = [...'.-/\\ '].reduce<Expression<string>>(
    (raw, mark) => sql`replace(${raw}, ${mark}, '')`,
    sql`upper(raw)`,
  );
  const invalid = ALL.where('status', '=', 'invalid').where(contains(bare, document));
  return (await reader.all(ALL.where('payerDocument', '=', document).unionAll(invalid))).map(decodePix);
}

export function erasePix(transaction: Transaction, pix: { id: string }[]): void {
  transaction.write(ERASE, inOrder(pix.map(({ id }) => id)));
}

export async function eraseOldPix(transaction: Transaction, before: number, limit: number): Promise<number> {
  const old = db.selectFrom('pix').select('id').where('personalAt', '<', before);
  const rows = await transaction.all(old.limit(limit).forUpdate().skipLocked());
  erasePix(transaction, rows);
  return rows.length;
}
