import { isObject, type JsonObject, parseJson, toJson } from '../core/json.js';
import type { ChargeState } from './charge-state.js';
import { bareDocument, looksLikeDocument } from './documents.js';
import type { MedCaseState } from './med-case.js';
import type { PayoutState } from './payout.js';
import { PERSONAL_CHARGE_FIELDS, PERSONAL_MED_FIELDS, without } from './personal-fields.js';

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

function topLevelValues(metadata: JsonObject): string[] {
  return Object.values(metadata)
    .filter((value) => !isObject(value) && !Array.isArray(value) && value !== null && typeof value !== 'boolean')
    .map((value) => (typeof value === 'string' ? value : toJson(value)));
}

/** Search ignores letter case and outer spaces. */
export const searchTerm = (text: string): string => text.trim().toLowerCase();

/** The term of each CPF or CNPJ anywhere in a JSON value. */
export function documentTermsIn(value: unknown): string[] {
  if (isObject(value) || Array.isArray(value)) return Object.values(value).flatMap(documentTermsIn);
  const text = typeof value === 'string' || typeof value === 'number' ? String(value) : '';
  return looksLikeDocument(text) ? [documentTerm(text)] : [];
}

function metadataTerms(text: string | null | undefined): string[] {
  if (!text) return [];
  const metadata = parseJson(text) as JsonObject;
  return [...topLevelValues(metadata).filter(Boolean).map(searchTerm), ...documentTermsIn(metadata)];
}

const given = (...values: (string | undefined)[]): string[] =>
  values.filter((value): value is string => Boolean(value));

/** What a payment can be found by, besides its id. */
export function searchTermsOf({ kind, state }: Payment): string[] {
  if (kind === 'med_case') return metadataTerms(state.fields.charge_metadata);
  const ofReference = [...given(state.external_id).map(searchTerm), ...documentTermsIn(state.external_id)];
  if (kind === 'payout') return ofReference;
  return [
    ...ofReference,
    ...given(state.end_to_end_id, ...(state.txids ?? [])).map(searchTerm),
    ...given(state.customer?.document, state.expected_payer_document).map(documentTerm),
    ...metadataTerms(state.metadata),
  ];
}

/** What passed-on data can be found by for an erasure: its `id`, and each CPF or CNPJ anywhere in it. */
export const erasureTermsOf = (data: JsonObject): string[] => [
  ...(typeof data.id === 'string' ? [searchTerm(data.id)] : []),
  ...documentTermsIn(data),
];

/** The payment without its personal fields and metadata. Ids, amounts and statuses stay. */
export function withoutPersonalData(payment: Payment): Payment {
  const { kind, state } = payment;
  if (kind === 'payout') return payment;
  if (kind === 'med_case') {
    const fields = { ...state.fields };
    for (const field of PERSONAL_MED_FIELDS) fields[field] = null;
    return { kind, state: { ...state, fields } };
  }
  const refunds = state.refunds?.map((refund) => ({ ...refund, reason: null }));
  return { kind, state: { ...without(state, PERSONAL_CHARGE_FIELDS), refunds } };
}

export function hasPersonalData({ kind, state }: Payment): boolean {
  if (kind === 'payout') return false;
  if (kind === 'med_case') return PERSONAL_MED_FIELDS.some((field) => state.fields[field]);
  return PERSONAL_CHARGE_FIELDS.some((field) => state[field]) || Boolean(state.refunds?.some(({ reason }) => reason));
}
