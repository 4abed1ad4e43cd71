import { notFound } from '../core/errors.js';
import { publicCharge } from '../payments/charge-state.js';
import { ENDED_MED_STATUSES, publicMedCase } from '../payments/med-case.js';
import { publicPayout } from '../payments/payout.js';
import { type Payment, statusOf } from '../payments/resource.js';
import type { PublicCharge, PublicMedCase, PublicPayout } from '../payments/schemas.js';
import type { Reader } from '../store/driver.js';
import { findResources, medCasesOfCharges, type Resource, type ResourceRef } from '../store/resources.js';

interface PublicForms {
  charge: PublicCharge;
  payout: PublicPayout;
  med_case: PublicMedCase;
}

/** A payment as the API shows it. A charge is `disputed` while one of its MED cases is open. */
export function paymentView(payment: Payment, medCases: Resource[] = []): PublicForms[Payment['kind']] {
  if (payment.kind === 'payout') return publicPayout(payment.state);
  if (payment.kind === 'med_case') return publicMedCase(payment.state);
  const disputed = medCases.some((medCase) => !ENDED_MED_STATUSES.includes(statusOf(medCase.payment)));
  return { ...publicCharge(payment.state), ...(disputed && { status: 'disputed' }) };
}

export async function readPayment<Kind extends Payment['kind']>(
  reader: Reader,
  ref: ResourceRef & { kind: Kind },
): Promise<PublicForms[Kind]> {
  const [resource] = await findResources(reader, [ref]);
  if (!resource) throw notFound(ref.kind === 'med_case' ? 'MED case' : ref.kind);
  return paymentView(resource.payment, await medCasesOfCharges(reader, [resource])) as PublicForms[Kind];
}
