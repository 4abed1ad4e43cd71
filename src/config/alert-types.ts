import type { CustomType } from '../dialects/samples.js';

const endpoint = {
  tenant: 'shop',
  endpointId: '5b0e7c1a-8f0d-4f5e-9d53-0c2f6a1e7b44',
  url: 'https://shop.example/hooks',
};
const pix = {
  provider: '0d6c3b52-61f4-4c0e-8a57-3e9b1f2d4c68',
  endToEndId: 'E00000000202607231431example0001',
  txid: 'order10442',
  amount: 9990,
};
const callbackId = 'cb_8f0d4f5e9d530c2f6a1e7b445b0e7c1a';

const ALERTS = {
  'endpoint.failing': {
    description: 'An endpoint has failed several attempts in a row.',
    example: { ...endpoint, failures: 5, failingSince: '2026-07-23T14:31:00.000Z' },
  },
  'endpoint.recovered': {
    description: 'A failing endpoint works again, or is no longer in use.',
    example: { ...endpoint, reason: 'delivered' },
  },
  'endpoint.disabled': { description: 'An endpoint answered 410, and was deactivated.', example: endpoint },
  'delivery.exhausted': {
    description: "An endpoint's deliveries ran out of attempts. One alert sums up many.",
    example: { ...endpoint, count: 12 },
  },
  'dialect.failed': {
    description:
      "A function of the operator's own dialect threw, or gave something that cannot be sent. One alert sums up many.",
    example: {
      brand: 'acme',
      file: './acme.mjs',
      function: 'render',
      event: 'charge.paid',
      eventId: 'evt_0f6a1e7b445b0e7c1a8f0d4f5e9d530c',
      afterErasure: false,
      cause: "Cannot read properties of undefined (reading 'name')",
      count: 3,
    },
  },
  'pix.held': {
    description: 'A Pix needs a decision at the desk: it cannot pay its charge, pays two, or has a MED without a case.',
    example: { ...pix, tenant: 'shop', chargeId: 'ch_01JEXAMPLE', reason: 'wrong_amount' },
  },
  'pix.unmatched': { description: 'A Pix matches no charge.', example: pix },
  'pix.invalid': {
    description: 'An item of a callback could not be read or applied.',
    example: {
      ...pix,
      id: `${'0'.repeat(32)} ${pix.endToEndId}`,
      amount: null,
      reason: 'valor must be an amount such as "19.99"',
    },
  },
  'provider.rejected': {
    description: "Callbacks failed a provider's proof of origin. One alert sums up many.",
    example: { provider: pix.provider, name: 'Example Bank', count: 3 },
  },
  'callback.unread': {
    description: 'Callbacks were not fully understood, and wait for you. One alert sums up many, and names one.',
    example: { provider: pix.provider, name: 'Example Bank', count: 3, callbackId, reason: 'The body is not JSON' },
  },
  'provider.callback': {
    description: 'A provider told of a MED or a recurrence, which only your backend can act on.',
    example: {
      callbackId,
      provider: pix.provider,
      topic: 'med',
      items: [{ reference: pix.endToEndId, status: 'DISPUTE_CREATED' }],
    },
  },
  'payment.changed': {
    description: 'A live payment changed, and the gateway did not report it: a provider, the desk or an expiry did.',
    example: {
      tenant: 'shop',
      type: 'charge.paid',
      eventId: 'evt_0f6a1e7b445b0e7c1a8f0d4f5e9d530c',
      source: 'provider',
      resource: { id: 'ch_01JEXAMPLE', object: 'charge', status: 'paid', amount: 9990, amount_paid: 9990 },
      pix: { ...pix, status: 'applied' },
    },
  },
};

export type AlertType = keyof typeof ALERTS;
export const ALERT_TYPES: ReadonlyMap<string, CustomType> = new Map(Object.entries(ALERTS));
