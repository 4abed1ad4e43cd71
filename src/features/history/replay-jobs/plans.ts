import type { Context } from '../../../context.js';
import { changesBetween } from '../../../core/audit.js';
import type { Caller } from '../../../core/caller.js';
import { unique } from '../../../core/collections.js';
import { notFound } from '../../../core/errors.js';
import type { DeliveryStatus } from '../../../core/vocabulary.js';
import type { Reader } from '../../../store/driver.js';
import { feedBounds, oldEvents } from '../../../store/events.js';
import { type AcrossFilter, tenantFilters } from '../across-tenants.js';
import {
  type AskedFilter,
  keyRangeOf,
  matchingDeliveries,
  type Period,
  type ResolvedFilter,
  resolveFilter,
} from '../filter.js';
import { auditedFilter, replayRules } from '../replay.js';
import type { JobPlan } from './jobs.js';
import { missingEvents } from './recovery.js';
import { eventsOfOneStep } from './step-size.js';

type Parts = Pick<Context, 'store' | 'tenantCache'>;

// Each read is short, so that it keeps no other tenant's read waiting.
const KEYS_PER_READ = 1000;
const EVENTS_PER_READ = 100;

/**
 * The keys that match in any of the statuses, oldest first and each once. Each range of keys is read status by status,
 * FAILED before CANCELLED, so a delivery that runs out of attempts meanwhile is not missed.
 */
async function* keysInOrder(
  reader: Reader,
  filter: ResolvedFilter,
  [status, ...others]: DeliveryStatus[],
): AsyncGenerator<number[]> {
  for (let { fromKey } = filter; status && fromKey < filter.beforeKey; ) {
    const page = { status, fromKey, oldestFirst: true, limit: KEYS_PER_READ };
    let own = (await matchingDeliveries(reader, { ...filter, ...page })).map(({ key }) => key);
    const lastRead = own[KEYS_PER_READ - 1];
    const beforeKey = lastRead === undefined ? filter.beforeKey : lastRead + 1;
    for await (const keys of keysInOrder(reader, { ...filter, fromKey, beforeKey }, others)) {
      const last = keys.at(-1) ?? 0;
      yield unique([...own.filter((key) => key <= last), ...keys]).sort((a, b) => a - b);
      own = own.filter((key) => key > last);
    }
    yield own;
    fromKey = beforeKey;
  }
}

function replayPlan(
  { store }: Parts,
  { tenant, test }: { tenant: number | null; test: boolean },
  asked: AcrossFilter,
  filters: () => AsyncIterable<ResolvedFilter>,
): JobPlan {
  const { tenant: _, ...filter } = asked;
  const rules = replayRules(asked);
  const withoutSuperseded = rules.withSuperseded ? undefined : true;
  return {
    task: { kind: 'replay', ...rules },
    tenant,
    request: asked,
    audit: { action: 'replay.started', test, changes: auditedFilter(filter) },
    async *matches() {
      for await (const ofTenant of filters())
        for await (const keys of keysInOrder(store.reader, { ...ofTenant, withoutSuperseded }, rules.statuses))
          yield { tenant: ofTenant.tenant, keys };
    },
  };
}

export const merchantReplay = (parts: Parts, caller: Caller, asked: AskedFilter): JobPlan =>
  replayPlan(parts, { tenant: caller.tenant, test: caller.onlyTests }, asked, async function* () {
    yield resolveFilter(parts, caller, { match: 'exact', ...asked });
  });

export const operatorReplay = (parts: Parts, asked: AcrossFilter): JobPlan =>
  replayPlan(parts, { tenant: asked.tenant ?? null, test: false }, asked, () =>
    tenantFilters(parts, { match: 'exact', ...asked }, replayRules(asked).statuses),
  );

export async function endpointRecovery(
  { store: { reader }, tenantCache }: Parts,
  caller: Caller,
  endpointId: string,
  period: Period,
): Promise<JobPlan> {
  const tenant = await tenantCache.current(caller.tenant);
  const endpoint = [...tenant.endpoints.values()].find(({ id }) => id === endpointId);
  if (!endpoint || (caller.onlyTests && endpoint.mode !== 'test')) throw notFound('endpoint');
  const request = { endpointId, ...period };
  const { fromKey, beforeKey } = keyRangeOf(period);
  // The scan stops at the newest event of now, so that it ends while more keep coming.
  const { lastKey } = await feedBounds(reader, tenant.key, 0);
  const range = { tenant: tenant.key, untilKey: Math.min(beforeKey - 1, lastKey ?? 0), limit: EVENTS_PER_READ };
  return {
    task: { kind: 'recover', lane: endpoint.key },
    tenant: tenant.key,
    request,
    audit: {
      action: 'endpoint.recovery_started',
      test: endpoint.mode === 'test',
      changes: changesBetween({}, request),
    },
    async *matches() {
      for (let afterKey: number | undefined = fromKey - 1; afterKey !== undefined; ) {
        const next: { key: number }[] = await oldEvents(reader, { ...range, afterKey });
        const keys = await eventsOfOneStep(
          reader,
          tenant,
          next.map(({ key }) => key),
        );
        const missing = await missingEvents(reader, tenant, endpoint, keys);
        yield { tenant: tenant.key, keys: missing.map(({ event }) => event.key) };
        afterKey = keys.at(-1);
      }
    },
  };
}
