import { unique } from '../core/collections.js';
import type { Tenant, TenantCache } from '../delivery/tenant-cache.js';
import { summaryOf } from '../payments/kinds.js';
import { idText } from '../payments/search-terms.js';
import { eventsById, eventsByKey, type StoredEvent } from '../store/events.js';
import { findIdempotencyKeys, type IdempotencyRow } from '../store/idempotency.js';
import { eventRefsOf, findResources, type ResourceRef, type RowRef, refOf, type SizedRef } from '../store/resources.js';
import type { Transaction } from '../store/transaction.js';
import {
  type Command,
  idempotencyNames,
  liveCharge,
  NO_TENANT,
  resourceName,
  resourceOf,
  scopedName,
} from './commands.js';
import { type LedgerSnapshot, lockLedger, lockNamedLinks, type Resources } from './ledger-snapshot.js';
import { passedOnNaming } from './passed-on.js';
import type { Report } from './report.js';

/** All stored state that a group of commands can touch. The plan keeps it up to date as it goes. */
export interface PublishSnapshot extends LedgerSnapshot {
  tenants: Map<number, Tenant>;
  resources: Resources;
  idempotencyKeys: Map<string, IdempotencyRow>;
  takenEventIds: Set<string>;
  /** By their resource, the events that a late `webhook_url` may ask for. */
  earlierEvents: Map<string, StoredEvent[]>;
}

/** Passed-on data is not checked, and an id that no charge can have could not even be looked up. */
const CHARGE_ID = /^[^\p{Cc}\p{Cs}]{1,255}$/u;

/** The charge that a MED report, or passed-on data, names in its `charge_id`. */
export function namedChargeOf(
  { tenant, test }: Pick<ResourceRef, 'tenant' | 'test'>,
  { data }: Report['content'],
): ResourceRef | undefined {
  const id = 'charge_id' in data ? idText(data.charge_id) : undefined;
  return id && CHARGE_ID.test(id) ? { tenant, test, kind: 'charge', id } : undefined;
}

export function paymentsReadBy(command: Command): ResourceRef[] {
  const named = command.action === 'report' ? namedChargeOf(command.report, command.report.content) : undefined;
  return [resourceOf(command), named, ...(command.needs?.charges.map(liveCharge) ?? [])].filter(
    (ref) => ref !== undefined,
  );
}

/** The payments that a report gives a `webhook_url`, each once. */
function givenUrlIn(commands: Command[]): ResourceRef[] {
  const hasUrl = (command: Command) => command.action === 'report' && 'webhook_url' in command.report.content.data;
  const refs = commands.filter(hasUrl).flatMap((command) => resourceOf(command) ?? []);
  return [...new Map(refs.map((ref) => [resourceName(ref), ref])).values()];
}

/** A payment that is not stored yet has earlier events too, if passed-on data has named it. */
async function earlierEventsOf(
  transaction: Transaction,
  givenUrl: ResourceRef[],
  passedOnOf: Map<string, RowRef[]>,
  resources: Resources,
): Promise<PublishSnapshot['earlierEvents']> {
  const earlier = givenUrl.map(resourceName).flatMap((name) => {
    const resource = resources.get(name);
    const refs = [...(resource ? eventRefsOf(resource) : []), ...(passedOnOf.get(name) ?? [])];
    if (refs.length === 0 || (resource && summaryOf(resource.payment).webhookUrl)) return [];
    return eventsByKey(transaction, refs).then((events): [string, StoredEvent[]] => [name, events]);
  });
  return new Map(await Promise.all(earlier));
}

/** Locks the commands' tenants, and then reads what the plan needs. */
export async function lockAndLoad(
  transaction: Transaction,
  tenantCache: TenantCache,
  commands: Command[],
  weigh?: (large: SizedRef[]) => void,
): Promise<PublishSnapshot> {
  const charges = commands.flatMap(({ needs }) => needs?.charges ?? []);
  const tenantKeys = unique([...commands, ...charges].map(({ tenant }) => tenant)).filter((key) => key !== NO_TENANT);
  const reports = commands.flatMap((command) => (command.action === 'report' ? [command.report] : []));
  const keyRefs = reports.flatMap((report) =>
    idempotencyNames(report).map((name) => ({ tenant: report.tenant, test: report.test, name })),
  );
  const wanted = commands.flatMap(paymentsReadBy);
  const refs = new Map(wanted.map((ref) => [resourceName(ref), ref]));
  const givenUrl = givenUrlIn(commands);
  const [, links, resources, keys, takenIds, passedOnOf] = await Promise.all([
    transaction.lockTenants(tenantKeys),
    lockNamedLinks(transaction, commands),
    findResources(transaction, [...refs.values()], weigh),
    findIdempotencyKeys(transaction, keyRefs),
    eventsById(
      transaction,
      reports.flatMap(({ tenant, eventId }) => (eventId ? [{ tenant, id: eventId }] : [])),
    ),
    passedOnNaming(transaction, givenUrl),
  ]);
  const byName: Resources = new Map();
  for (const name of refs.keys()) byName.set(name, undefined);
  for (const resource of resources) byName.set(resourceName(refOf(resource)), resource);
  const [tenants, ledger, earlierEvents] = await Promise.all([
    tenantCache.at(
      transaction,
      tenantKeys.map((key) => transaction.stateOf(key)),
    ),
    lockLedger(transaction, commands, [...refs.values()], byName, links),
    earlierEventsOf(transaction, givenUrl, passedOnOf, byName),
  ]);
  return {
    tenants,
    resources: byName,
    idempotencyKeys: new Map(keys.map((row) => [scopedName(row.tenant, row.test, row.name), row])),
    takenEventIds: new Set(takenIds.map(({ tenant, test, id }) => scopedName(tenant, test, id))),
    ...ledger,
    earlierEvents,
  };
}
