import { crc32 } from 'node:zlib';
import type { ResourceKind } from '../payments/facts.js';
import { hasPersonalData, type Payment, searchTermsOf, statusOf } from '../payments/resource.js';
import { type Reader, upsertInto, whereGiven } from './driver.js';
import type { Transaction } from './transaction.js';

export interface ResourceRef {
  tenant: number;
  test: boolean;
  kind: ResourceKind;
  id: string;
}

export interface AnnouncedEvent {
  id: string;
  type: string;
  /** Absent for one that was announced before a cut-over. */
  key?: number;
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
  /** Its personal data was erased, and a later report must not bring it back. */
  erased?: boolean;
  /** When Arauto is to report it expired. */
  expiresAt: number | null;
}

interface ResourceRow extends ResourceRef {
  key: number;
  expiresAt: number | null;
  record: string;
}

export interface RowRef {
  tenant: number;
  key: number;
}

const SELECT = 'SELECT tenant, key, test, kind, expires_at, record FROM resources';
const SAVE = upsertInto(
  'resources',
  '{tenant, }key',
  'key, tenant, id::text, test, kind::text',
  'status::text, chargeId::text, expiresAt, personalAt, record::text',
);

function decode({ tenant, key, test, kind, expiresAt, record }: ResourceRow): Resource {
  const { state, events, ignored, erased } = JSON.parse(record);
  return { tenant, key, test, payment: { kind, state }, events, ignored, erased, expiresAt };
}

export function saveResources(transaction: Transaction, resources: Resource[]): void {
  const rows = resources.map(({ tenant, key, test, payment, events, ignored, erased, expiresAt }) => ({
    tenant,
    key,
    test,
    id: payment.state.id,
    kind: payment.kind,
    status: statusOf(payment),
    chargeId: payment.kind === 'med_case' ? payment.state.fields.charge_id : null,
    expiresAt,
    personalAt: hasPersonalData(payment) ? transaction.now : null,
    record: JSON.stringify({ state: payment.state, events, ignored, erased }),
  }));
  transaction.write(SAVE, rows);
}

export async function findResources(reader: Reader, refs: ResourceRef[]): Promise<Resource[]> {
  const sql = `${SELECT} WHERE tenant = r.tenant AND id = r.id::text AND test = r.test AND kind = r.kind::text`;
  return (await reader.each<ResourceRow>(sql, refs)).map(decode);
}

export async function resourcesByKey(reader: Reader, refs: RowRef[]): Promise<Resource[]> {
  return (await reader.each<ResourceRow>(`${SELECT} WHERE tenant = r.tenant AND key = r.key`, refs)).map(decode);
}

/** Of any kind, test and live. */
export async function resourcesById(reader: Reader, tenant: number, ids: string[]): Promise<Resource[]> {
  const rows = ids.map((id) => ({ tenant, id }));
  return (await reader.each<ResourceRow>(`${SELECT} WHERE tenant = r.tenant AND id = r.id::text`, rows)).map(decode);
}

export async function medCasesOfCharges(reader: Reader, charges: Resource[]): Promise<Resource[]> {
  const rows = charges
    .filter(({ payment }) => payment.kind === 'charge')
    .map(({ tenant, test, payment }) => ({ tenant, test, id: payment.state.id }));
  const sql = `${SELECT} {|INDEXED BY med_cases_of_charge} WHERE tenant = r.tenant AND charge_id = r.id::text AND test = r.test`;
  return (await reader.each<ResourceRow>(sql, rows)).map(decode);
}

export interface MedCaseFilter {
  tenant: number;
  test: boolean;
  status?: string;
  chargeId?: string;
  fromKey: number;
  beforeKey: number;
  limit: number;
}

export async function listMedCases(reader: Reader, filter: MedCaseFilter): Promise<Resource[]> {
  const rows = await reader.all<ResourceRow>(
    `${SELECT} {|INDEXED BY ${filter.chargeId ? 'med_cases_of_charge' : 'med_cases'}}
      WHERE tenant = $tenant AND test = $test AND kind = 'med_case' AND key >= $fromKey AND key < $beforeKey
      ${whereGiven([filter.status, 'status = $status'], [filter.chargeId, 'charge_id = $chargeId'])} ORDER BY key DESC LIMIT $limit`,
    filter,
  );
  return rows.map(decode);
}

export function chargesToExpire(reader: Reader, now: number, limit: number): Promise<ResourceRef[]> {
  return reader.all(
    'SELECT tenant, test, kind, id FROM resources WHERE expires_at <= $now ORDER BY expires_at LIMIT $limit',
    { now, limit },
  );
}

export function resourcesWithOldPersonalData(reader: Reader, before: number, limit: number): Promise<RowRef[]> {
  return reader.all('SELECT tenant, key FROM resources WHERE personal_at < $before ORDER BY personal_at LIMIT $limit', {
    before,
    limit,
  });
}

/** Makes a resource or a passed-on event findable. Only hashes are kept, so a finder checks what it gets. */
export function addTerms(transaction: Transaction, targets: (RowRef & { terms: string[] })[]): void {
  const rows: (RowRef & { hash: number })[] = [];
  for (const { tenant, key, terms } of targets)
    for (const term of new Set(terms)) rows.push({ tenant, key, hash: crc32(term) });
  transaction.write(
    'INSERT INTO terms (tenant, hash, target) VALUES (r.tenant, r.hash, r.key) ON CONFLICT DO NOTHING',
    rows,
  );
}

export function deleteTerms(transaction: Transaction, targets: RowRef[]): void {
  transaction.write('DELETE FROM terms WHERE target = r.key AND tenant + 0 = r.tenant', targets);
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
    `SELECT tenant, target AS key FROM terms WHERE hash = $hash AND tenant = $tenant AND target < $beforeKey
      ORDER BY target DESC LIMIT $limit`,
    { tenant, hash: crc32(term), limit, beforeKey },
  );
}

/** The newest resources that have this search term. */
export async function resourcesByTerm(
  reader: Reader,
  tenant: number,
  term: string,
  limit: number,
): Promise<Resource[]> {
  const resources = await resourcesByKey(reader, await termTargets(reader, tenant, term, limit));
  return resources.filter(({ payment }) => searchTermsOf(payment).includes(term));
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
  const sql = `${SELECT} WHERE tenant = r.tenant AND key = r.key AND personal_at + 0 < r.before`;
  return (
    await reader.each<ResourceRow>(
      sql,
      refs.map((ref) => ({ before, ...ref })),
    )
  ).map(decode);
}

export const eventRefsOf = ({ tenant, events }: Resource): RowRef[] =>
  Object.values(events).flatMap(({ key }) => (key === undefined ? [] : [{ tenant, key }]));

/** Only live charges are matched to a Pix. */
export const liveTxidsOf = ({ test, payment }: Resource): string[] =>
  (!test && payment.kind === 'charge' && payment.state.txids) || [];
