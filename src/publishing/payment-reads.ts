import { notFound } from '../core/errors.js';
import type { ResourceKind } from '../payments/facts.js';
import { PAYMENT_KINDS, type Payment, summaryOf, type ViewOf, viewOf } from '../payments/kinds.js';
import { ENDED_MED_STATUSES } from '../payments/med-case.js';
import type { Reader } from '../store/driver.js';
import { findResources, medCasesOfCharges, type Resource, type ResourceRef } from '../store/resources.js';

/** A payment as the API shows it. A charge is `disputed` while one of its MED cases is open. */
export function paymentView(payment: Payment, medCases: Resource[] = []): ViewOf<ResourceKind> {
  const view = viewOf(payment);
  const disputed = medCases.some((medCase) => !ENDED_MED_STATUSES.includes(summaryOf(medCase.payment).status));
  return disputed && view.object === 'charge' ? { ...view, status: 'disputed' } : view;
}

export async function readPayment<Kind extends ResourceKind>(
  reader: Reader,
  ref: ResourceRef & { kind: Kind },
): Promise<ViewOf<Kind>> {
  const [resource] = await findResources(reader, [ref]);
  if (!resource) throw notFound(PAYMENT_KINDS[ref.kind].label);
  return paymentView(resource.payment, await medCasesOfCharges(reader, [resource]));
}
