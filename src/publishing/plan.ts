import { getOrAdd } from '../core/collections.js';
import { ApiError, fieldError, LostRace } from '../core/errors.js';
import { deriveEventId, randomEventId } from '../core/ids.js';
import { isoTime } from '../core/time.js';
import type { Claim } from '../delivery/attempt.js';
import { requireTenant, type Tenant, type TenantCache } from '../delivery/tenant-cache.js';
import { renderEvent } from '../dialects/brand.js';
import { scrubbedData } from '../dialects/scrub.js';
import { eventIdWarnings } from '../dialects/standard-warnings.js';
import { summaryOf } from '../payments/kinds.js';
import { passedOnTerms } from '../payments/search-terms.js';
import type { SizedRef } from '../store/resources.js';
import type { Transaction } from '../store/transaction.js';
import { applyFilters } from './apply-filters.js';
import { Changes } from './changes.js';
import {
  type Command,
  type CommandResult,
  idempotencyNames,
  type ReportResult,
  resourceName,
  resourceOf,
  scopedName,
} from './commands.js';
import { NotLoaded } from './ledger-snapshot.js';
import {
  addEvent,
  duplicateOf,
  ignored,
  noEventIn,
  type PlanContext,
  refuseTakenEventId,
  SILENT,
} from './plan-context.js';
import { planExpiry, planObservation, planPaymentReport, planStoredPix } from './plan-payment.js';
import { noteRefusal } from './refusals.js';
import { contentHash, isPayment, type PassedOnContent, type Report } from './report.js';
import { lockAndLoad, namedChargeOf } from './snapshot.js';

function planPassedOn(context: PlanContext, tenant: Tenant, report: Report, content: PassedOnContent): ReportResult {
  const { kind, type } = content;
  const { test, eventId, idempotencyKey } = report;
  refuseTakenEventId(context, tenant, test, eventId);
  if (report.silent) return ignored(SILENT);
  const id =
    eventId ?? (idempotencyKey ? deriveEventId(tenant.id, test, idempotencyKey, contentHash(report)) : randomEventId());
  const at = report.occurredAt ?? isoTime(context.keys.now);
  const chargeRef = namedChargeOf(report, content);
  const charge = chargeRef && context.snapshot.resources.get(resourceName(chargeRef));
  // An event about an erased charge must not bring the person's data back.
  const data = charge?.erased ? scrubbedData(content.data) : content.data;
  const renderings = renderEvent(
    tenant.brand,
    { id, at, test, fact: { kind, type, resource: data } },
    report.legacyData,
  );
  if (renderings.length === 0) return ignored(noEventIn(tenant));
  const webhookUrl = charge && summaryOf(charge.payment).webhookUrl;
  const { event, published } = addEvent(context, tenant, { id, resource: null, test, renderings }, { webhookUrl });
  if (chargeRef) getOrAdd(context.snapshot.earlierEvents, resourceName(chargeRef), () => []).push(event);
  context.changes.firstTerms.push({ tenant: tenant.key, key: event.key, terms: passedOnTerms(data) });
  return { outcome: 'published', events: [published] };
}

function planReport(context: PlanContext, tenant: Tenant, report: Report): ReportResult {
  const { test, content } = report;
  const names = idempotencyNames(report);
  const hash = names.length > 0 ? contentHash(report) : '';
  for (const name of names) {
    const used = context.snapshot.idempotencyKeys.get(scopedName(tenant.key, test, name));
    if (used?.hash === hash) return duplicateOf(JSON.parse(used.events));
    if (used)
      throw fieldError(
        409,
        'IDEMPOTENCY_CONFLICT',
        name.startsWith('key:') ? 'idempotencyKey' : 'eventId',
        'was used with other content',
      );
  }
  const result = isPayment(content)
    ? planPaymentReport(context, { tenant: tenant.key, test, kind: content.kind, id: content.data.id }, content, report)
    : planPassedOn(context, tenant, report, content);
  for (const name of names) {
    const row = {
      tenant: tenant.key,
      test,
      name,
      hash,
      events: JSON.stringify(result.events),
      createdAt: context.keys.now,
    };
    context.snapshot.idempotencyKeys.set(scopedName(tenant.key, test, name), row);
    context.changes.idempotencyKeys.push(row);
  }
  return result;
}

function planAction(context: PlanContext, command: Command): CommandResult {
  switch (command.action) {
    case 'report': {
      const { report, traceparent } = command;
      const { events } = context.changes;
      const earlier = events.length;
      const tenant = requireTenant(context.snapshot.tenants, command.tenant);
      const result = planReport(context, tenant, report);
      if (traceparent) for (const event of events.slice(earlier)) event.traceparent = traceparent;
      if (report.dropped?.length) result.dropped = [...report.dropped, ...(result.dropped ?? [])];
      return Object.assign(result, eventIdWarnings(tenant.brand, report.eventId));
    }
    case 'refuse':
      noteRefusal(context, command.payment, command.type, command.refusal);
      return command.refusal;
    case 'expire':
      return planExpiry(context, command.charge);
    case 'observe':
    case 'observePix':
      return planObservation(context, command);
    case 'recheck':
    case 'decide':
      return planStoredPix(context, command);
  }
}

/** Gives nothing if the command needs rows that were not locked. It then names them for the next try. */
function planCommand(context: PlanContext, command: Command): CommandResult | undefined {
  try {
    return planAction(context, command);
  } catch (error) {
    if (error instanceof NotLoaded) {
      const { charges = [], links = [], pix = [] } = error.needs;
      const had = command.needs ?? { charges: [], links: [], pix: [] };
      command.needs = {
        charges: [...had.charges, ...charges],
        links: [...had.links, ...links],
        pix: [...had.pix, ...pix],
      };
      return undefined;
    }
    if (!(error instanceof ApiError)) throw error;
    const payment = resourceOf(command);
    if (payment && command.action === 'report' && !command.report.source)
      noteRefusal(context, payment, command.report.content.type, error);
    return error;
  }
}

interface PublishHooks {
  /** Is told of the large payments before they are read, and may throw. */
  weigh?(large: SizedRef[]): void;
  claim?(offers: Claim[]): void;
}

/** Lock, load, plan in order, save: the state, the events and their deliveries go into the caller's one commit. */
export async function publishIn(
  transaction: Transaction,
  tenantCache: TenantCache,
  commands: Command[],
  { weigh, claim }: PublishHooks = {},
): Promise<CommandResult[]> {
  const context = {
    snapshot: await lockAndLoad(transaction, tenantCache, commands, weigh),
    changes: new Changes(),
    keys: transaction,
    config: tenantCache.config,
  };
  const results = commands.map((command) => planCommand(context, command));
  if (!results.every((result) => result !== undefined)) throw new LostRace('A plan needs more locks');
  await applyFilters(transaction, context.changes);
  claim?.(context.changes.offers);
  context.changes.save(transaction);
  return results;
}
