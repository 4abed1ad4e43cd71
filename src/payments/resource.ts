import { isObject, type JsonObject, parseJson, toJson } from '../core/json.js';
import type { ChargeState } from './charge-state.js';
import { bareDocument, looksLikeDocument } from './documents.js';
import type { MedCaseState } from './med-case.js';
import type { PayoutState } from './payout.js';

export type Payment =
  | { kind: 'charge'; state: ChargeState }
  | { kind: 'payout'; state: PayoutState }
  | { kind: 'med_case'; state: MedCaseState };

export const statusOf = (payment: Payment): string =>
  payment.kind === 'med_case' ? payment.state.fields.status : payment.state.status;

export const webhookUrlOf = (payment: Payment): string | undefined =>
  payment.kind === 'med_case' ? undefined : payment.state.webhook_url;

export const externalIdOf = (payment: Payment): string | undefined =>
  payment.kind === 'med_case' ? undefined : payment.state.external_id;

export const documentTerm = (document: string): string => `document:${bareDocument(document)}`;

function topLevelValues(metadata: string | null | undefined): string[] {
  if (!metadata) return [];
  return Object.values(parseJson(metadata) as JsonObject)
    .filter((value) => !isObject(value) && !Array.isArray(value) && value !== null && typeof value !== 'boolean')
    .map((value) => (typeof value === 'string' ? value : toJson(value)));
}

/** Search ignores letter case and outer spaces. */
export const searchTerm = (text: string): string => text.trim().toLowerCase();

/** What a payment can be found by, besides its id. */
export function searchTermsOf(payment: Payment): string[] {
  const { kind, state } = payment;
  let values: (string | undefined)[];
  let documents: (string | undefined)[] = [];
  if (kind === 'payout') values = [state.external_id];
  else if (kind === 'med_case') values = topLevelValues(state.fields.charge_metadata);
  else {
    values = [state.external_id, state.end_to_end_id, ...(state.txids ?? []), ...topLevelValues(state.metadata)];
    documents = [state.customer?.document, state.expected_payer_document];
  }
  const texts = values.filter((value): value is string => Boolean(value));
  const people = [...documents.filter((value): value is string => Boolean(value)), ...texts.filter(looksLikeDocument)];
  return [...texts.map(searchTerm), ...people.map(documentTerm)];
}

/** What passed-on data can be found by for an erasure: its `id`, and each CPF or CNPJ anywhere in it. */
export function erasureTermsOf(data: JsonObject): string[] {
  const documentsIn = (value: unknown): string[] => {
    if (typeof value === 'string') return looksLikeDocument(value) ? [documentTerm(value)] : [];
    return isObject(value) || Array.isArray(value) ? Object.values(value).flatMap(documentsIn) : [];
  };
  return [...(typeof data.id === 'string' ? [searchTerm(data.id)] : []), ...documentsIn(data)];
}

/** The payment without its personal fields and metadata. Ids, amounts and statuses stay. */
export function withoutPersonalData(payment: Payment): Payment {
  const { kind, state } = payment;
  if (kind === 'payout') return payment;
  if (kind === 'med_case') {
    const fields = { ...state.fields, customer_name: null, charge_metadata: null, reason: null, appeal_reason: null };
    return { kind, state: { ...state, fields } };
  }
  const refunds = state.refunds?.map((refund) => ({ ...refund, reason: null }));
  return {
    kind,
    state: { ...state, customer: undefined, metadata: undefined, expected_payer_document: undefined, refunds },
  };
}

export function hasPersonalData({ kind, state }: Payment): boolean {
  if (kind === 'payout') return false;
  if (kind === 'med_case') {
    const { customer_name, charge_metadata, reason, appeal_reason } = state.fields;
    return Boolean(customer_name || charge_metadata || reason || appeal_reason);
  }
  return Boolean(
    state.customer || state.metadata || state.expected_payer_document || state.refunds?.some(({ reason }) => reason),
  );
}
