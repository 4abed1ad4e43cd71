import { sql } from 'kysely';
import type { ResourceKind } from '../payments/facts.js';
import { hasPersonalData, type Payment, searchTermsOf, summaryOf } from '../payments/kinds.js';
import { indexedTerms } from '../payments/search-terms.js';
import type { Reader } from './driver.js';
import { insertInto, insertNewInto, upsertInto } from './sql/bulk.js';
import { db, indexedBy, unindexed } from './sql/query.js';
import { perRow } from './sql/statement.js';
import { searchInSteps } from './sql/steps.js';
import { integer, pick, type RowOf } from './sql/table.js';
import { searchTerms, resources as table } from './tables/index.js';
import { termHash } from './term-hash.js';
import type { Transaction } from './transaction.js';

export interface ResourceRef {
  tenant: number;
  test: boolean;
  kind: ResourceKind;
  id: string;
}

/** With the size of its stored record. */
export interface SizedRef extends ResourceRef {
  bytes: number;
}

/** An ordinary payment's record is about a tenth of this. */
export const LARGE_RECORD_BYTES = 8192;

export interface AnnouncedEvent {
  id: string;
  type: string;
  /** Absent for one that was announced before a cut-over. */
  key?: number;
  /** The status that it showed, unless that is its fact's usual one. */
  status?: string;
}

/** A payment's state, with what has been announced of it. Kept for good, so that a repeat is always known. */
export interface Resource {
  tenant: number;
  test: boolean;
  key: number;
  payment: Payment;
  /** By the key of their fact. */
  events: Record<string, AnnouncedEvent>;
  /** Each type of report that sent nothing, with the last reason. */
  ignored?: Record<string, string>;
  /** The newest reports about it that got an error. */
  refused?: { type: string; at: string; code: string; reason: string }[];
  /** Its personal data was erased, and a later report must not bring it back. */
  erased?: boolean;
  /** When Arauto is to report it expired. */
  expiresAt: number | null;
}

export interface RowRef {
  tenant: number;
  key: number;
}

/** A key is unique only within its tenant. */
export const nameOfRow = ({ tenant, key }: RowRef): string => `${tenant}:${key}`;

export const eachRowOnce = <Row extends RowRef>(rows: Row[]): Row[] => [
  ...new Map(rows.map((row) => [nameOfRow(row), row])).values(),
];

export const ROW_REF = { tenant: integer(), key: integer() };

const READ = ['tenant', 'key', 'test', 'kind', 'expiresAt', 'record'] as const;
type ResourceRow = Pick<RowOf<typeof table>, (typeof READ)[number]>;

const ALL = db.selectFrom('resources').select(READ);
const through = (index: string) => db.selectFrom(indexedBy('resources', 'r', index)).select(READ);

const INSERT = insertInto(table);
const SAVE = upsertInto(table, ['id', 'test', 'kind']);
const BY_KEY = perRow(ROW_REF, ({ tenant, key }) => ALL.where('tenant', '=', tenant).where('key', '=', key));
const BY_ID = perRow(pick(table.columns, ['tenant', 'id']), ({ tenant, id }) =>
  ALL.where('tenant', '=', tenant).where('id', '=', id),
);
const RECORD_BYTES = sql<number>`octet_length(record)`;
const BY_REF_IF_SMALL = perRow(pick(table.columns, ['tenant', 'id', 'test', 'kind']), (ref) =>
  db
    .selectFrom('resources')
    .select(['tenant', 'key', 'id', 'test', 'kind', 'expiresAt', RECORD_BYTES.as('bytes')])
    .select(sql<string>`CASE WHEN ${RECORD_BYTES} > ${LARGE_RECORD_BYTES} THEN '' ELSE record END`.as('record'))
    .where((eb) => eb.and(ref)),
);
const MED_CASES_OF_CHARGE = perRow(pick(table.columns, ['tenant', 'id', 'test']), ({ tenant, id, test }) =>
  through('med_cases_of_charge').where('tenant', '=', tenant).where('chargeId', '=', id).where('test', '=', test),
);
const WITH_OLD_PERSONAL_DATA = perRow({ ...ROW_REF, before: integer() }, ({ tenant, key, before }) =>
  ALL.where('tenant', '=', tenant)
    .where('key', '=', key)
    .where(({ ref }) => unindexed(ref('personalAt')), '<', before),
);
const POSTPONE_EXPIRY = perRow({ until: integer(), ...pick(table.columns, ['tenant', 'id', 'test', 'kind']) }, (row) =>
  db
    .updateTable('resources')
    .set({ expiresAt: row.until })
    .where((eb) => eb.and({ tenant: row.tenant, id: row.id, test: row.test, kind: row.kind }))
    .where(({ ref }) => unindexed(ref('expiresAt')), '<', row.until),
);
const INSERT_TERM = insertInto(searchTerms);
const ADD_TERM = insertNewInto(searchTerms);
const DELETE_TERMS = perRow(ROW_REF, ({ tenant, key }) =>
  db
    .deleteFrom('search_terms')
    .where('target', '=', key)
    .where(({ ref }) => unindexed(ref('tenant')), '=', tenant),
);

function decode({ tenant, key, test, kind, expiresAt, record }: ResourceRow): Resource {
  const { state, extra, events, ignored, refused, erased } = JSON.parse(record);
  return { tenant, key, test, payment: { kind, state, extra }, events, ignored, refused, erased, expiresAt };
}

const encode = (resources: Resource[], now: number): RowOf<typeof table>[] =>
  resources.map(({ tenant, key, test, payment, events, ignored, refused, erased, expiresAt }) => ({
    tenant,
    key,
    test,
    id: payment.state.id,
    kind: payment.kind,
    status: summaryOf(payment).status,
    chargeId: summaryOf(payment).chargeId ?? null,
    expiresAt,
    personalAt: hasPersonalData(payment) ? now : null,
    record: JSON.stringify({ state: payment.state, extra: payment.extra, events, ignored, refused, erased }),
  }));

export function insertResources(transaction: Transaction, resources: Resource[]): void {
  transaction.write(INSERT, encode(resources, transaction.now));
}

export function saveResources(transaction: Transaction, resources: Resource[]): void {
  transaction.write(SAVE, encode(resources, transaction.now));
}

/** `weigh` is told of the large ones before they are read, and may throw. */
export async function findResources(
  reader: Reader,
  refs: ResourceRef[],
  weigh?: (large: SizedRef[]) => void,
): Promise<Resource[]> {
  const rows = await reader.each(BY_REF_IF_SMALL, refs);
  const large = rows.filter(({ bytes }) => bytes > LARGE_RECORD_BYTES);
  weigh?.(large);
  const small = rows.filter(({ bytes }) => bytes <= LARGE_RECORD_BYTES).map(decode);
  return large.length === 0 ? small : [...small, ...(await resourcesByKey(reader, large))];
}

export async function resourcesByKey(reader: Reader, refs: RowRef[]): Promise<Resource[]> {
  return (await reader.each(BY_KEY, refs)).map(decode);
}

/** Of any kind, test and live. */
export async function resourcesById(reader: Reader, tenant: number, ids: string[]): Promise<Resource[]> {
  const rows = ids.map((id) => ({ tenant, id }));
  return (await reader.each(BY_ID, rows)).map(decode);
}

export const refOf = ({ tenant, test, payment }: Resource): ResourceRef => ({
  tenant,
  test,
  kind: payment.kind,
  id: payment.state.id,
});

/** The MED cases of those payments that are charges, whether or not the charges are stored yet. */
export async function medCasesNaming(reader: Reader, payments: ResourceRef[]): Promise<Resource[]> {
  const charges = payments.filter(({ kind }) => kind === 'charge');
  return (await reader.each(MED_CASES_OF_CHARGE, charges)).map(decode);
}

export const medCasesOfCharges = (reader: Reader, charges: Resource[]): Promise<Resource[]> =>
  medCasesNaming(reader, charges.map(refOf));

export interface MedCaseFilter {
  tenant: number;
  test: boolean;
  status?: string;
  chargeId?: string;
  fromKey: number;
  beforeKey: number;
  limit: number;
}

/** Newest first. Only their keys, because a case may be too large for a whole page of them to be read at once. */
export function listMedCases(reader: Reader, filter: MedCaseFilter): Promise<RowRef[]> {
  const { tenant, test, status, chargeId } = filter;
  let index = db
    .selectFrom(indexedBy('resources', 'r', chargeId ? 'med_cases_of_charge' : 'med_cases'))
    .where('tenant', '=', tenant)
    .where('test', '=', test)
    .where('kind', '=', sql.lit('med_case'));
  if (chargeId !== undefined) index = index.where('chargeId', '=', chargeId);
  const matching = status === undefined ? index : index.where('status', '=', status);
  return searchInSteps(reader, { query: index, key: sql.ref('key') }, filter, ({ fromKey, beforeKey, limit }) =>
    reader.all(
      matching
        .select(['tenant', 'key'])
        .where('key', '>=', fromKey)
        .where('key', '<', beforeKey)
        .orderBy('key', 'desc')
        .limit(limit),
    ),
  );
}

export function chargesToExpire(reader: Reader, now: number, limit: number): Promise<SizedRef[]> {
  return reader.all(
    db
      .selectFrom('resources')
      .select(['tenant', 'test', 'kind', 'id'])
      .select(RECORD_BYTES.as('bytes'))
      .where('expiresAt', '<=', now)
      .orderBy('expiresAt')
      .limit(limit),
  );
}

/** Leaves alone a charge that has been paid or extended meanwhile. */
export async function postponeExpiries(transaction: Transaction, charges: ResourceRef[], until: number): Promise<void> {
  await transaction.lockTenants(charges.map(({ tenant }) => tenant));
  transaction.write(
    POSTPONE_EXPIRY,
    charges.map((charge) => ({ until, ...charge })),
  );
}

export function resourcesWithOldPersonalData(
  reader: Reader,
  before: number,
  limit: number,
): Promise<(RowRef & { bytes: number })[]> {
  return reader.all(
    db
      .selectFrom('resources')
      .select(['tenant', 'key'])
      .select(RECORD_BYTES.as('bytes'))
      .where('personalAt', '<', before)
      .orderBy('personalAt')
      .limit(limit),
  );
}

/** What a resource or a passed-on event is to be found by. Only hashes are kept, so a finder checks what it gets. */
export interface Terms extends RowRef {
  terms: string[];
}

function termRows(targets: Terms[]): RowOf<typeof searchTerms>[] {
  const rows: RowOf<typeof searchTerms>[] = [];
  for (const { tenant, key, terms } of targets)
    for (const hash of new Set(indexedTerms(terms).map(termHash))) rows.push({ tenant, target: key, hash });
  return rows;
}

/** For targets that have no terms yet. PostgreSQL takes twice as long over a row that may exist already. */
export function insertTerms(transaction: Transaction, targets: Terms[]): void {
  transaction.write(INSERT_TERM, termRows(targets));
}

export function addTerms(transaction: Transaction, targets: Terms[]): void {
  transaction.write(ADD_TERM, termRows(targets));
}

export function deleteTerms(transaction: Transaction, targets: RowRef[]): void {
  transaction.write(DELETE_TERMS, targets);
}

export async function tenantsWithTerm(reader: Reader, term: string): Promise<number[]> {
  const query = db.selectFrom('search_terms').select('tenant').distinct().where('hash', '=', termHash(term));
  return (await reader.all(query.orderBy('tenant'))).map(({ tenant }) => tenant);
}

/** Newest first. */
export function termTargets(
  reader: Reader,
  tenant: number,
  term: string,
  limit: number,
  beforeKey = Number.MAX_SAFE_INTEGER,
): Promise<RowRef[]> {
  return reader.all(
    db
      .selectFrom('search_terms')
      .select(['tenant', 'target as key'])
      .where('hash', '=', termHash(term))
      .where('tenant', '=', tenant)
      .where('target', '<', beforeKey)
      .orderBy('target', 'desc')
      .limit(limit),
  );
}

/** Saves resources that have lost their personal data, with only the search terms that they still have. */
export function saveScrubbedResources(transaction: Transaction, resources: Resource[]): void {
  saveResources(transaction, resources);
  deleteTerms(transaction, resources);
  addTerms(
    transaction,
    resources.map(({ tenant, key, payment }) => ({ tenant, key, terms: searchTermsOf(payment) })),
  );
}

export async function withPersonalDataBefore(reader: Reader, refs: RowRef[], before: number): Promise<Resource[]> {
  const rows = refs.map((ref) => ({ before, ...ref }));
  return (await reader.each(WITH_OLD_PERSONAL_DATA, rows)).map(decode);
}

export const eventRefsOf = ({
  tenant,
  events,
}: {
  tenant: number;
  events: Resource['events'] | AnnouncedEvent[];
}): RowRef[] => Object.values(events).flatMap(({ key }) => (key === undefined ? [] : [{ tenant, key }]));

/** Only live charges are matched to a Pix. */
export const liveTxidsOf = ({ test, payment }: Resource): string[] =>
  (!test && payment.kind === 'charge' && payment.state.txids) || [];
