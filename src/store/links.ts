import { type Link, referenceName } from '../payments/ledger/links.js';
import type { Reader } from './driver.js';
import { insertInto, selectFrom, updateOf } from './sql/bulk.js';
import { sharedLookUp } from './sql/look-up.js';
import type { RowOf } from './sql/table.js';
import { links as table } from './tables/index.js';
import type { Transaction } from './transaction.js';

type LinkRow = RowOf<typeof table>;

const lookUp = sharedLookUp(selectFrom(table, ['name']), 'name');
const LOCK = selectFrom(table, ['name'], { forUpdate: true });
const INSERT = insertInto(table);
const UPDATE = updateOf(table, ['record']);

const decode = ({ name, record }: LinkRow): Link => ({ name, ...JSON.parse(record) });
const encode = ({ name, claims, pix, crowded, ending }: Link): LinkRow => ({
  name,
  record: JSON.stringify({ claims, pix, crowded, ending }),
});
const inOrder = (names: string[]) => names.toSorted().map((name) => ({ name }));

export const findLinks = async (reader: Reader, names: string[]): Promise<Link[]> =>
  (await lookUp(reader, names)).map(decode);

export const lockLinks = async (transaction: Transaction, names: string[]): Promise<Link[]> =>
  (await transaction.each(LOCK, inOrder(names))).map(decode);

/**
 * A link that did not exist could not be locked. If another transaction adds it first, the unique key fails this one,
 * which then runs again and finds it.
 */
export function insertLinks(transaction: Transaction, links: Link[]): void {
  const rows = links.map(encode).sort((a, b) => (a.name < b.name ? -1 : 1));
  transaction.write(INSERT, rows);
}

export function updateLinks(transaction: Transaction, links: Link[]): void {
  transaction.write(UPDATE, links.map(encode));
}

/** The live payouts that have, or once had, one of these as their `provider_reference`. */
export async function payoutsByReference(
  reader: Reader,
  references: string[],
): Promise<{ tenant: number; id: string; provider?: string }[]> {
  const links = await findLinks(reader, references.map(referenceName));
  return links.flatMap(({ claims }) => claims.filter(({ as }) => as === 'payout'));
}
