import { groupBy, unique } from '../core/collections.js';
import type { Tenant, TenantCache } from '../delivery/tenant-cache.js';
import { summaryOf } from '../payments/kinds.js';
import { eventsById, eventsByKey, type StoredEvent } from '../store/events.js';
import { findIdempotencyKeys, type IdempotencyRow } from '../store/idempotency.js';
import { pixOfTxids, type StoredPix, type TxidOwner, txidOwners } from '../store/pix.js';
import { eventRefsOf, findResources, liveTxidsOf, type Resource, type ResourceRef } from '../store/resources.js';
import type { Transaction } from '../store/transaction.js';
import { type Command, idempotencyNames, resourceName, resourceOf, scopedName } from './commands.js';
import type { Report } from './report.js';

/** All stored state that a group of commands can touch. The plan keeps it up to date as it goes. */
export interface PublishSnapshot {
  tenants: Map<number, Tenant>;
  resources: Map<string, Resource>;
  idempotencyKeys: Map<string, IdempotencyRow>;
  takenEventIds: Set<string>;
  txidOwners: Map<string, TxidOwner>;
  pixByTxid: Map<string, StoredPix[]>;
  /** By their resource, the events that a late `webhook_url` may ask for. */
  earlierEvents: Map<string, StoredEvent[]>;
}

/** The charge that a MED report names. */
export function disputedChargeOf(
  { tenant, test }: Pick<ResourceRef, 'tenant' | 'test'>,
  content: Report['content'],
): ResourceRef | undefined {
  const id = content.kind === 'med_case' && content.data.charge_id;
  return id ? { tenant, test, kind: 'charge', id } : undefined;
}

const nameOfResource = ({ tenant, test, payment }: Resource): string =>
  resourceName({ tenant, test, kind: payment.kind, id: payment.state.id });

function liveTxids(reports: Report[], resources: Resource[]): string[] {
  const reported = reports.map(
    ({ test, content }) => (!test && content.kind === 'charge' && content.data.pix?.txid) || [],
  );
  const stored = resources.map(liveTxidsOf);
  return unique([...reported, ...stored].flat());
}

async function earlierEventsOf(
  transaction: Transaction,
  reports: Report[],
  resources: Resource[],
): Promise<PublishSnapshot['earlierEvents']> {
  const withUrl = new Set(reports.flatMap(({ content: { data } }) => ('webhook_url' in data ? [data.id] : [])));
  const learning = resources.filter(({ payment }) => withUrl.has(payment.state.id) && !summaryOf(payment).webhookUrl);
  const events = groupBy(
    await eventsByKey(transaction, learning.flatMap(eventRefsOf)),
    ({ tenant, resource }) => `${tenant}:${resource}`,
  );
  return new Map(
    learning.map((resource) => [nameOfResource(resource), events.get(`${resource.tenant}:${resource.key}`) ?? []]),
  );
}

/** Locks the commands' tenants, and then reads what the plan needs. */
export async function lockAndLoad(
  transaction: Transaction,
  tenantCache: TenantCache,
  commands: Command[],
): Promise<PublishSnapshot> {
  const tenantKeys = unique(commands.map(({ tenant }) => tenant));
  const reports = commands.flatMap((command) => (command.action === 'report' ? [command.report] : []));
  const keyRefs = reports.flatMap((report) =>
    idempotencyNames(report).map((name) => ({ tenant: report.tenant, test: report.test, name })),
  );
  const [, resources, keys, takenIds] = await Promise.all([
    transaction.lockTenants(tenantKeys),
    findResources(transaction, [
      ...commands.flatMap((command) => resourceOf(command) ?? []),
      ...reports.flatMap((report) => disputedChargeOf(report, report.content) ?? []),
    ]),
    findIdempotencyKeys(transaction, keyRefs),
    eventsById(
      transaction,
      reports.flatMap(({ tenant, eventId }) => (eventId ? [{ tenant, id: eventId }] : [])),
    ),
  ]);
  const byName = new Map(resources.map((resource) => [nameOfResource(resource), resource]));
  const txids = liveTxids(reports, resources);
  const [tenants, owners, pix, earlierEvents] = await Promise.all([
    tenantCache.at(
      transaction,
      tenantKeys.map((key) => transaction.stateOf(key)),
    ),
    txidOwners(transaction, txids),
    pixOfTxids(transaction, txids),
    earlierEventsOf(transaction, reports, [...byName.values()]),
  ]);
  return {
    tenants,
    resources: byName,
    idempotencyKeys: new Map(keys.map((row) => [scopedName(row.tenant, row.test, row.name), row])),
    takenEventIds: new Set(takenIds.map(({ tenant, test, id }) => scopedName(tenant, test, id))),
    txidOwners: new Map(owners.map((owner) => [owner.txid, owner])),
    pixByTxid: groupBy(pix, ({ txid }) => txid ?? ''),
    earlierEvents,
  };
}
