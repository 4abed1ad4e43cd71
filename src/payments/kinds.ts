import type { JsonObject } from '../core/json.js';
import { chargeKind } from './charge-kind.js';
import type { ChargeState } from './charge-state.js';
import { type ExtraFields, extraFieldTerms, withExtraFields } from './extra-fields.js';
import type { ChargeType, MedCaseType, PayoutType, ResourceKind } from './facts.js';
import type { PaymentKind, PaymentSummary } from './kind.js';
import { type MedCaseState, medCaseKind } from './med-case.js';
import { type PayoutState, payoutKind } from './payout.js';
import type { ChargeData, MedCaseData, PayoutData, PublicCharge, PublicMedCase, PublicPayout } from './schemas.js';
import { searchTerm } from './search-terms.js';

interface Shapes {
  charge: { type: ChargeType; data: ChargeData; state: ChargeState; view: PublicCharge };
  payout: { type: PayoutType; data: PayoutData; state: PayoutState; view: PublicPayout };
  med_case: { type: MedCaseType; data: MedCaseData; state: MedCaseState; view: PublicMedCase };
}

export type StateOf<Kind extends ResourceKind> = Shapes[Kind]['state'];
export type ViewOf<Kind extends ResourceKind> = Shapes[Kind]['view'];

/** A payment's stored state. */
export type Payment<Kind extends ResourceKind = ResourceKind> = {
  [K in Kind]: { kind: K; state: StateOf<K>; extra?: ExtraFields };
}[Kind];

/** What a report says about a payment. */
export type PaymentContent<Kind extends ResourceKind = ResourceKind> = {
  [K in Kind]: { kind: K; type: Shapes[K]['type']; data: Shapes[K]['data']; extra?: JsonObject };
}[Kind];

/** Code that treats all payments alike looks the kind up here, and does not branch on it. */
export const PAYMENT_KINDS: {
  [K in ResourceKind]: PaymentKind<Shapes[K]['type'], Shapes[K]['data'], StateOf<K>, ViewOf<K>>;
} = { charge: chargeKind, payout: payoutKind, med_case: medCaseKind };

export const RESOURCE_KINDS = Object.keys(PAYMENT_KINDS) as ResourceKind[];

export const viewOf = <Kind extends ResourceKind>({ kind, state, extra }: Payment<Kind>): ViewOf<Kind> =>
  withExtraFields(PAYMENT_KINDS[kind].view(state), extra);

export const summaryOf = <Kind extends ResourceKind>({ kind, state }: Payment<Kind>): PaymentSummary =>
  PAYMENT_KINDS[kind].summary(state);

/** What a payment can be found by, besides its id. */
export const valueTermsOf = <Kind extends ResourceKind>({ kind, state, extra }: Payment<Kind>): string[] => [
  ...PAYMENT_KINDS[kind].searchTerms(state),
  ...extraFieldTerms(extra),
];

export const searchTermsOf = (payment: Payment): string[] => [searchTerm(payment.state.id), ...valueTermsOf(payment)];

export const hasPersonalData = <Kind extends ResourceKind>({ kind, state, extra }: Payment<Kind>): boolean =>
  extra !== undefined || PAYMENT_KINDS[kind].personal.isIn(state);

/** The payment without its personal fields, metadata and extra fields. Ids, amounts and statuses stay. */
export const withoutPersonalData = <Kind extends ResourceKind>({ kind, state }: Payment<Kind>): Payment<Kind> => ({
  kind,
  state: PAYMENT_KINDS[kind].personal.scrubState(state),
});

export const withoutPersonalFields = <Kind extends ResourceKind>(
  content: PaymentContent<Kind>,
): PaymentContent<Kind> => ({ ...content, data: PAYMENT_KINDS[content.kind].personal.scrubData(content.data) });

/** The payment's state, if it is of this kind. */
export const stateIf = <Kind extends ResourceKind>(kind: Kind, payment?: Payment): StateOf<Kind> | undefined =>
  payment?.kind === kind ? payment.state : undefined;
