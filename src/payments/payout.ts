import { conflict } from '../core/errors.js';
import { firstAmount, refuseOtherMoney } from './common.js';
import { type Decision, PAYOUT_TYPES, type PayoutType } from './facts.js';
import type { PaymentKind, PaymentReport } from './kind.js';
import { PayoutData, type PublicPayout } from './schemas.js';
import { externalIdTerms } from './search-terms.js';

type Status = PublicPayout['status'];

export interface PayoutState extends PayoutData {
  amount: number;
  currency: string;
  status: Status;
  created_at: string;
  announced: string[];
}

type PayoutReport = PaymentReport<PayoutType, PayoutData>;

const STATUS_OF: Record<PayoutType, Status> = {
  'payout.created': 'pending',
  'payout.approved': 'processing',
  'payout.partially_completed': 'partially_completed',
  'payout.paid': 'paid',
  'payout.failed': 'failed',
  'payout.cancelled': 'cancelled',
  'payout.returned': 'returned',
};

const FINAL = 3;
const STAGE: Record<Status, number> = {
  pending: 0,
  processing: 1,
  partially_completed: 2,
  paid: FINAL,
  failed: FINAL,
  cancelled: FINAL,
  returned: FINAL,
};

const FAILURE_MESSAGES = new Map([
  ['cancelled', 'The payout was cancelled.'],
  ['destination_unavailable', 'The destination account could not receive the payout.'],
  ['insufficient_funds', 'The balance did not cover the payout.'],
  ['invalid_pix_key', 'The Pix key is not valid.'],
  ['provider_rejected', 'The payout was declined.'],
  ['returned', 'The payout was returned by its destination.'],
]);

export function publicPayout(payout: PayoutState): PublicPayout {
  const code = payout.failure_code;
  return {
    id: payout.id,
    object: 'payout',
    amount: payout.amount,
    currency: payout.currency,
    status: payout.status,
    external_id: payout.external_id ?? null,
    utm: payout.utm ?? null,
    failure_code: code ?? null,
    failure_message: code ? (FAILURE_MESSAGES.get(code) ?? 'The payout could not be completed.') : null,
    created_at: payout.created_at,
  };
}

function newPayout({ data, at }: PayoutReport): PayoutState {
  const { id, currency = 'BRL' } = data;
  return { id, amount: firstAmount(data), currency, status: 'pending', created_at: at, announced: [] };
}

export function decidePayout(known: PayoutState | undefined, report: PayoutReport): Decision<PayoutState> {
  const { type, data } = report;
  const state = { ...(known ?? newPayout(report)) };
  const status = STATUS_OF[type];
  // A payout is paid before it comes back, whichever of the two reports arrives first.
  const late = STAGE[status] < STAGE[state.status] || (status === 'paid' && state.status === 'returned');
  const comesBack = status === 'returned' && state.status === 'paid';
  refuseOtherMoney(state, data);
  if (STAGE[status] === FINAL && STAGE[state.status] === FINAL && status !== state.status && !late && !comesBack) {
    throw conflict('type', `is ${type}, but the payout has already ended as ${state.status}`);
  }
  for (const field of ['external_id', 'utm', 'provider_id', 'provider_reference'] as const) {
    state[field] = late ? (state[field] ?? data[field]) : (data[field] ?? state[field]);
  }
  if (data.webhook_url) state.webhook_url ??= data.webhook_url;

  const nothing = { state, facts: [], reported: type };
  if (state.announced.includes(type)) return nothing;
  if (late) return { ...nothing, ignored: `The payout has already moved on to ${state.status}` };
  state.status = status;
  if (type === 'payout.partially_completed') return { ...nothing, ignored: 'A partial payout sends no event' };
  if (status === 'failed') state.failure_code = data.failure_code ?? 'unknown';
  if (status === 'cancelled' || status === 'returned') state.failure_code = status;
  state.announced = [...state.announced, type];
  return { ...nothing, facts: [{ kind: 'payout', key: type, type, resource: publicPayout(state) }] };
}

export const payoutKind: PaymentKind<PayoutType, PayoutData, PayoutState, PublicPayout> = {
  label: 'payout',
  types: PAYOUT_TYPES,
  schema: PayoutData,
  decide: decidePayout,
  view: publicPayout,
  summary: (payout) => ({ status: payout.status, webhookUrl: payout.webhook_url, externalId: payout.external_id }),
  searchTerms: (payout) => externalIdTerms(payout.external_id),
  personal: { isIn: () => false, scrubState: (payout) => payout, scrubData: (data) => data },
};
