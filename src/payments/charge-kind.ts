import { decideCharge } from './charge.js';
import { type ChargeState, publicCharge } from './charge-state.js';
import { CHARGE_TYPES, type ChargeType } from './facts.js';
import type { PaymentKind } from './kind.js';
import { PERSONAL_CHARGE_FIELDS, without, withoutReason } from './personal-fields.js';
import { ChargeData, type PublicCharge } from './schemas.js';
import { documentTerm, externalIdTerms, metadataTerms, searchTerm } from './search-terms.js';

const given = (...values: (string | undefined)[]): string[] =>
  values.filter((value): value is string => Boolean(value));

export const chargeKind: PaymentKind<ChargeType, ChargeData, ChargeState, PublicCharge> = {
  label: 'charge',
  types: CHARGE_TYPES,
  schema: ChargeData,
  decide: decideCharge,
  view: publicCharge,
  summary: (charge) => ({
    status: charge.status,
    webhookUrl: charge.webhook_url,
    externalId: charge.external_id,
    paymentMethod: charge.payment_method,
    expiresAt: charge.status === 'pending' ? charge.expires_at : undefined,
  }),
  searchTerms: (charge) => [
    ...externalIdTerms(charge.external_id),
    ...given(charge.end_to_end_id, ...(charge.txids ?? [])).map(searchTerm),
    ...given(charge.customer?.document, charge.expected_payer_document).map(documentTerm),
    ...metadataTerms(charge.metadata),
  ],
  personal: {
    isIn: (charge) =>
      PERSONAL_CHARGE_FIELDS.some((field) => charge[field]) ||
      Boolean(charge.reportedRefunds?.some(({ reason }) => reason)),
    scrubState: (charge) => ({
      ...without(charge, PERSONAL_CHARGE_FIELDS),
      // Without this, erasure would let anybody pay a charge that was locked to one payer.
      payerErased: charge.payerErased || Boolean(charge.expected_payer_document) || undefined,
      reportedRefunds: charge.reportedRefunds?.map(withoutReason),
      refunds: charge.refunds?.map(withoutReason),
    }),
    scrubData: (data) => ({
      ...without(data, PERSONAL_CHARGE_FIELDS),
      refund: data.refund && without(data.refund, ['reason']),
    }),
  },
};
