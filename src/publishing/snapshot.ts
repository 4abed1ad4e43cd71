import { unique } from '../core/collections.js';
import type { Tenant, TenantCache } from '../delivery/tenant-cache.js';
import { summaryOf } from '../payments/kinds.js';
import { idText } from '../payments/search-terms.js';
import { eventsById, eventsByKey, type StoredEvent } from '../store/events.js';
import { findIdempotencyKeys, type IdempotencyRow } from '../store/idempotency.js';
import { eventRefsOf, findResources, type Resource, type ResourceRef, type SizedRef } from '../store/resources.js';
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
import { passedOnOfCharges } from './passed-on.js';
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

const nameOfResource = ({ tenant, test, payment }: Resource): string =>
  resourceName({ tenant, test, kind: payment.kind, id: payment.state.id });

async function earlierEventsOf(
  transaction: Transaction,
  reports: Report[],
  resources: Resource[],
): Promise<PublishSnapshot['earlierEvents']> {
  const withUrl = new Set(reports.flatMap(({ content: { data } }) => ('webhook_url' in data ? [data.id] : [])));
  const learning = resources.filter(({ payment }) => withUrl.has(payment.state.id) && !summaryOf(payment).webhookUrl);
  const passedOnOf = await passedOnOfCharges(transaction, learning);
  const earlier = async (resource: Resource): Promise<[string, StoredEvent[]]> => {
    const refs = [...eventRefsOf(resource), ...(passedOnOf.get(resource) ?? [])];
    return [nameOfResource(resource), await eventsByKey(transaction, refs)];
  };
  return new Map(await Promise.all(learning.map(earlier)));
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
  const [, links, resources, keys, takenIds] = await Promise.all([
    transaction.lockTenants(tenantKeys),
    lockNamedLinks(transaction, commands),
    findResources(transaction, [...refs.values()], weigh),
    findIdempotencyKeys(transaction, keyRefs),
    eventsById(
      transaction,
      reports.flatMap(({ tenant, eventId }) => (eventId ? [{ tenant, id: eventId }] : [])),
    ),
  ]);
  const byName: Resources = new Map();
  for (const name of refs.keys()) byName.set(name, undefined);
  for (const resource of resources) byName.set(nameOfResource(resource), resource);
  const [tenants, ledger, earlierEvents] = await Promise.all([
    tenantCache.at(
      transaction,
      tenantKeys.map((key) => transaction.stateOf(key)),
    ),
    lockLedger(transaction, commands, byName, links),
    earlierEventsOf(transaction, reports, resources),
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
