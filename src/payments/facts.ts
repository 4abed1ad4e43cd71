import type { JsonObject } from '../core/json.js';
import type { PublicCharge, PublicMedCase, PublicPayout, PublicRefund } from './schemas.js';

export const CHARGE_TYPES = [
  'charge.created',
  'charge.updated',
  'charge.paid',
  'charge.failed',
  'charge.cancelled',
  'charge.expired',
  'charge.refunded',
] as const;
export const PAYOUT_TYPES = [
  'payout.created',
  'payout.approved',
  'payout.paid',
  'payout.failed',
  'payout.cancelled',
  'payout.returned',
  'payout.partially_completed',
] as const;
export const MED_CASE_TYPES = ['med_case.created', 'med_case.updated'] as const;
export const ACCOUNT_TYPES = [
  'kyc.submitted',
  'kyc.approved',
  'kyc.rejected',
  'tenant.created',
  'tenant.updated',
] as const;

export type ChargeType = (typeof CHARGE_TYPES)[number];
export type PayoutType = (typeof PAYOUT_TYPES)[number];
export type MedCaseType = (typeof MED_CASE_TYPES)[number];
export type ResourceKind = 'charge' | 'payout' | 'med_case';

/** `key` names a fact within its resource: each key is announced once, and the event's id derives from it. */
export interface ChargeFact {
  kind: 'charge';
  key: string;
  type: ChargeType;
  resource: PublicCharge;
  refund?: PublicRefund;
}

export interface PayoutFact {
  kind: 'payout';
  key: string;
  type: Exclude<PayoutType, 'payout.partially_completed'>;
  resource: PublicPayout;
}

export interface MedCaseFact {
  kind: 'med_case';
  key: string;
  type: MedCaseType | 'med.resolved';
  resource: PublicMedCase;
}

/** Data that is passed on as given: about the account, or of a type that the operator defined. */
export interface PassedOnFact {
  kind: 'account' | 'custom';
  type: string;
  resource: JsonObject;
}

export type PaymentFact = ChargeFact | PayoutFact | MedCaseFact;
export type Fact = PaymentFact | PassedOnFact;

/** By a fact's key, the status that its event nearly always shows. Only another is stored with the event. */
export const USUAL_STATUS: Partial<Record<string, string>> = {
  'charge.created': 'pending',
  'charge.paid': 'paid',
  'charge.expired': 'expired',
  'payout.created': 'pending',
  'payout.paid': 'paid',
};

export const isPassedOn = (fact: Fact): fact is PassedOnFact => fact.kind === 'account' || fact.kind === 'custom';

export interface Decision<State> {
  state: State;
  facts: PaymentFact[];
  /** The key of the fact that the report states, whether it is new or not. */
  reported: string;
  /** Why the rules send nothing for it. Absent for a new fact and for a repeat. */
  ignored?: string;
}
