import { randomHex } from '../core/ids.js';
import { toJson } from '../core/json.js';
import type { ChargeFact, PayoutFact } from '../payments/facts.js';
import type { Dialect } from './dialect.js';
import { brandedHeaders, timestampedSignature } from './signatures.js';
import { withTestMetadata } from './test-marker.js';

const NAMES: Record<Exclude<ChargeFact['type'], 'charge.updated'> | PayoutFact['type'], string> = {
  'charge.created': 'deposit.pending',
  'charge.paid': 'deposit.paid',
  'charge.failed': 'deposit.cancelled',
  'charge.cancelled': 'deposit.cancelled',
  'charge.expired': 'deposit.cancelled',
  'charge.refunded': 'deposit.refunded',
  'payout.created': 'payout.pending_approval',
  'payout.approved': 'payout.pending',
  'payout.paid': 'payout.paid',
  'payout.failed': 'payout.failed',
  'payout.cancelled': 'payout.cancelled',
  'payout.returned': 'payout.failed',
};

/** A Moneyfly event states the resource's status, so one that is not true of the charge as a whole is not sent. */
function isSent({ type, resource: charge, refund }: ChargeFact): boolean {
  if (type === 'charge.created') return charge.status === 'pending';
  return !refund || charge.status === 'refunded';
}

export const moneyfly: Dialect = {
  name: 'moneyfly',
  defaults: {
    name: 'Moneyfly',
    timeoutSeconds: 10,
    retryDelaysSeconds: [60, 300, 900, 3600, 21_600, 86_400],
    moveDeliveries: false,
    defaultMode: 'live',
    retiredEvents: {},
  },
  sendsOnce: ['deposit.refunded'],

  render({ id, at, fact }) {
    const ending = { timestamp: at.replace(/\.\d+Z$/, 'Z'), attempt: 1 };
    if (fact.kind === 'custom') {
      return [{ name: fact.type, body: toJson({ event: fact.type, event_id: id, data: fact.resource, ...ending }) }];
    }
    if (fact.kind !== 'payout' && !(fact.kind === 'charge' && isSent(fact))) return [];
    if (fact.type === 'charge.updated') return [];
    const name = NAMES[fact.type];
    const body = JSON.stringify({
      event: name,
      event_id: id,
      internal_id: fact.resource.id,
      external_id: fact.resource.external_id,
      status: name.split('.')[1],
      amount_cents: fact.resource.amount,
      utm: fact.resource.utm,
      ...ending,
    });
    return [{ name, body }];
  },

  bodyOfAttempt: (body, attempt) => (attempt === 1 ? body : body.replace(/"attempt":1}$/, `"attempt":${attempt}}`)),

  markAsTest: ({ body }) => withTestMetadata(body),

  signerFor(sender) {
    const { userAgent, signatureHeader, testHeader, eventIdHeader, eventTypeHeader } = brandedHeaders(sender);
    const attemptHeader = `X-${sender}-Attempt`;
    return ({ name, body, eventId, attempt, test, nowMs, secret, oldSecret }) => {
      const made: Record<string, string> = { 'Content-Type': 'application/json', 'User-Agent': userAgent };
      // Verifiers written from Moneyfly's document keep only the last v1, so the old secret's goes last.
      made[signatureHeader] = timestampedSignature([secret, oldSecret], nowMs, body);
      made[eventIdHeader] = eventId;
      made[eventTypeHeader] = name;
      made[attemptHeader] = String(attempt);
      if (test) made[testHeader] = 'true';
      return made;
    };
  },

  schemeOf: () => 'timestamped',
  newSecret: () => randomHex(32),
};
