import type { Tenant } from '../delivery/tenant-cache.js';
import { ABRIDGED_REFUNDS } from '../payments/charge-state.js';
import type { PaymentFact } from '../payments/facts.js';
import { type Payment, stateIf } from '../payments/kinds.js';
import { isSameCharge } from '../payments/ledger/pix.js';
import { PERSONAL_CHARGE_FIELDS, without, withoutReason } from '../payments/personal-fields.js';
import type { StoredPix } from '../store/pix.js';
import { pixView } from './pix-view.js';
import { addOperatorEvent, type PlanContext } from './plan-context.js';
import type { ChangeSource } from './report.js';

function impersonalResource(fact: PaymentFact): object {
  if (fact.kind !== 'charge') return fact.resource;
  const { resource, refund } = fact;
  return {
    ...without(resource, PERSONAL_CHARGE_FIELDS),
    refunds: resource.refunds.map(withoutReason),
    refund: refund && withoutReason(refund),
  };
}

/** The Pix that pays the charge, or else the wrong payer's that the fact returns. */
function pixBehind(
  { snapshot }: PlanContext,
  tenant: number,
  payment: Payment,
  fact: PaymentFact,
): StoredPix | undefined {
  const charge = { tenant, id: payment.state.id };
  const known = (stateIf('charge', payment)?.knownPix ?? []).flatMap((id) => snapshot.pix.get(id) ?? []);
  const refundId = fact.kind === 'charge' ? fact.refund?.id : undefined;
  return (
    known.find(({ roles }) => roles.some((role) => role.pays && isSameCharge(role, charge))) ??
    known.find(({ status, refunds }) => status !== 'unseen' && refunds.some(({ id }) => id === refundId))
  );
}

/**
 * Tells the gateway's backend of a change to a live payment that it did not report. The event belongs to the operator,
 * where a tenant's erasure does not reach, so it holds nothing personal.
 */
export function tellBackend(
  context: PlanContext,
  tenant: Tenant,
  payment: Payment,
  fact: PaymentFact,
  source: ChangeSource,
  eventId: string | null,
): void {
  const stored = pixBehind(context, tenant.key, payment, fact);
  const listed = fact.kind === 'charge' ? fact.resource.refunds.length : 0;
  const view =
    stored &&
    pixView(
      { ...stored, refunds: stored.refunds.slice(-Math.max(listed, ABRIDGED_REFUNDS)) },
      context.snapshot.tenants.get(stored.tenant ?? 0)?.id,
    );
  const pix = view ? without(view, ['payerDocument', 'payerName', 'message', 'raw']) : null;
  const data = { tenant: tenant.id, type: fact.type, eventId, source, resource: impersonalResource(fact), pix };
  addOperatorEvent(context, 'payment.changed', data, tenant.key);
}
