import { randomHex } from '../core/ids.js';
import { toJson } from '../core/json.js';
import { CHARGE_TYPES, type ChargeFact, MED_CASE_TYPES, PAYOUT_TYPES, type PayoutFact } from '../payments/facts.js';
import type { PublicMedCase } from '../payments/schemas.js';
import type { Announcement, Dialect, Rendering, SignatureScheme } from './dialect.js';
import { brandedHeaders, legacySignature, timestampedSignature } from './signatures.js';
import { withEditedData, withTestMetadata } from './test-marker.js';

const API_VERSION = '2026-07-23';
const SAMPLE_FEE = 99;
const ENVELOPED = new Set<string>([...CHARGE_TYPES, ...PAYOUT_TYPES, ...MED_CASE_TYPES]);

const schemeOf = (name: string): SignatureScheme => (ENVELOPED.has(name) ? 'timestamped' : 'legacy');

const legacyBody = (event: string, data: object): string => toJson({ event, data });

const withoutPrefix = (id: string): string => id.replace(/^(ch|po|med)_/, '');

function enveloped(name: string, { id, at }: Announcement, object: object): Rendering {
  const envelope = { id, object: 'event', api_version: API_VERSION, type: name, created_at: at, data: { object } };
  return { name, body: toJson(envelope) };
}

function chargeObject({ type, resource: charge, refund }: ChargeFact): object {
  const { id, object, amount, currency, status, payment_method, customer, pix, metadata, created_at } = charge;
  if (type === 'charge.created')
    return {
      id,
      object,
      amount,
      currency,
      status,
      payment_method,
      customer,
      pix,
      metadata,
      created_at,
      settlement: {},
    };
  if (!refund) return { id, object, amount, currency, status, payment_method, settlement: {} };
  // A wrong payer's refund is not part of the charge's total, so it stands for itself.
  const ofCharge = charge.refunds.some((counted) => counted.id === refund.id && counted.origin === refund.origin);
  return {
    id,
    object,
    amount,
    currency,
    status: 'refunded',
    payment_method: null,
    amount_refunded: ofCharge ? charge.amount_refunded : refund.amount,
    settlement: { end_to_end_id: charge.end_to_end_id ?? refund.end_to_end_id ?? undefined },
    refund: {
      amount: refund.amount,
      currency,
      origin: refund.origin,
      reason: refund.reason,
      end_to_end_id: refund.end_to_end_id,
    },
  };
}

function renderCharge(announcement: Announcement, fact: ChargeFact): Rendering[] {
  if (fact.type === 'charge.updated') return [];
  const names = fact.type === 'charge.expired' ? [fact.type, 'charge.failed'] : [fact.type];
  const object = chargeObject(fact);
  return names.map((name) => enveloped(name === 'charge.cancelled' ? 'charge.failed' : name, announcement, object));
}

function renderPayout(announcement: Announcement, { type, resource }: PayoutFact): Rendering {
  const { id, object, status, failure_code, failure_message } = resource;
  if (type !== 'payout.failed' && type !== 'payout.cancelled' && type !== 'payout.returned')
    return enveloped(type, announcement, { id, object, status });
  return enveloped('payout.failed', announcement, { id, object, status: 'failed', failure_code, failure_message });
}

function resolution(medCase: PublicMedCase): object {
  return {
    infractionId: withoutPrefix(medCase.id),
    transactionId: medCase.charge_id && withoutPrefix(medCase.charge_id),
    amount: medCase.amount,
    currency: medCase.currency,
    outcome: medCase.money_outcome,
    occurredAt: medCase.updated_at,
  };
}

export const moonip: Dialect = {
  name: 'moonip',
  defaults: {
    name: 'Moonip',
    timeoutSeconds: 30,
    retryDelaysSeconds: Array.from({ length: 14 }, (_, index) => 2 ** (index + 1)),
    moveDeliveries: true,
    defaultMode: 'all',
    retiredEvents: {
      'payment.created': 'charge.created',
      'payment.completed': 'charge.paid',
      'payment.failed': 'charge.failed',
      'payment.expired': 'charge.expired',
      'payment.refunded': 'charge.refunded',
      'withdrawal.completed': 'payout.paid',
      'withdrawal.failed': 'payout.failed',
    },
  },

  render(announcement) {
    const { fact } = announcement;
    if (fact.kind === 'charge') return renderCharge(announcement, fact);
    if (fact.kind === 'payout') return [renderPayout(announcement, fact)];
    if (fact.kind !== 'med_case') return [{ name: fact.type, body: legacyBody(fact.type, fact.resource) }];
    if (fact.type === 'med.resolved')
      return [{ name: fact.type, body: legacyBody(fact.type, resolution(fact.resource)) }];
    return [enveloped(fact.type, announcement, fact.resource)];
  },

  renderRetired(name, { at, fact }, legacyData) {
    const { id, amount, currency, status } = fact.resource;
    return legacyBody(
      name,
      legacyData ?? { transactionId: withoutPrefix(String(id)), amount, currency, status, occurredAt: at },
    );
  },

  markAsTest({ name, body }) {
    if (schemeOf(name) !== 'legacy') return withTestMetadata(body);
    return withEditedData(body, (data) => {
      // The legacy sample in Moonip's document shows a fee, which no real delivery has.
      if (typeof data.amount === 'number')
        Object.assign(data, { providerFee: SAMPLE_FEE, netAmount: data.amount - SAMPLE_FEE });
      data.test = true;
    });
  },

  signerFor(sender) {
    const { userAgent, signatureHeader, testHeader, eventIdHeader, eventTypeHeader } = brandedHeaders(sender);
    const deliveryIdHeader = `X-${sender}-Delivery-Id`;
    return ({ name, body, eventId, deliveryId, test, nowMs, secret, oldSecret }) => {
      const made: Record<string, string> = { 'Content-Type': 'application/json', 'User-Agent': userAgent };
      // Verifiers written from Moonip's document read only the first v1, and sha256= has room for one: the old secret's.
      made[signatureHeader] =
        schemeOf(name) === 'legacy'
          ? legacySignature(oldSecret ?? secret, body)
          : timestampedSignature([oldSecret, secret], nowMs, body);
      made[deliveryIdHeader] = deliveryId;
      made[eventIdHeader] = eventId;
      made[eventTypeHeader] = name;
      if (test) made[testHeader] = 'true';
      return made;
    };
  },

  schemeOf,
  newSecret: () => randomHex(32),
};
