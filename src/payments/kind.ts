import type { TObject } from '@sinclair/typebox';
import type { Decision } from './facts.js';

export interface PaymentReport<Type, Data> {
  type: Type;
  data: Data;
  /** When it happened, as an ISO time. */
  at: string;
  /** Whether the operator gave `at`. Otherwise it is when the report came. */
  atIsStated?: boolean;
  /** The `metadata` of the charge that it is about, as JSON text. */
  chargeMetadata?: string;
}

/** What the rules need to know besides a report's content. */
export type Circumstances = Omit<PaymentReport<unknown, unknown>, 'type' | 'data'>;

/** The values of a payment that code outside its rules needs, under the same names for every kind. */
export interface PaymentSummary {
  status: string;
  webhookUrl?: string;
  externalId?: string;
  paymentMethod?: string;
  /** When Arauto is to report it expired, as an ISO time. */
  expiresAt?: string;
  /** The charge that it is about. */
  chargeId?: string | null;
}

/** All that is particular to one kind of payment. `PAYMENT_KINDS` has one of these for each kind. */
export interface PaymentKind<Type extends string, Data, State, View> {
  /** What an error message calls it. */
  label: string;
  /** The reports about it. */
  types: readonly Type[];
  /** The allowlist of a report's `data`. */
  schema: TObject;
  /** The rules. They do no I/O, leave `known` as it is, and throw a 400 or 409 for a report that breaks one. */
  decide(known: State | undefined, report: PaymentReport<Type, Data>): Decision<State>;
  /** What a merchant sees. */
  view(state: State): View;
  summary(state: State): PaymentSummary;
  /** What it can be found by, besides its id. */
  searchTerms(state: State): string[];
  /** What an erasure, and retention, take out. */
  personal: {
    isIn(state: State): boolean;
    scrubState(state: State): State;
    /** Keeps a later report from bringing erased data back. */
    scrubData(data: Data): Data;
  };
}
