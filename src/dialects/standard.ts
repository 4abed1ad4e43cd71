import { randomBytes } from 'node:crypto';
import { toJson } from '../core/json.js';
import type { Dialect } from './dialect.js';
import { STANDARD_SECRET, STANDARD_SECRET_PREFIX, standardSignature, unixSeconds } from './signatures.js';
import { withTestMetadata } from './test-marker.js';

const HOUR = 3600;

/** Standard Webhooks 1.0. */
export const standard: Dialect = {
  name: 'standard',
  defaults: {
    name: 'Arauto',
    timeoutSeconds: 15,
    retryDelaysSeconds: [5, 300, 1800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR],
    moveDeliveries: false,
    defaultMode: 'live',
    retiredEvents: {},
  },

  render({ at, fact }) {
    const data = fact.kind === 'charge' ? { ...fact.resource, refund: fact.refund } : fact.resource;
    return [{ name: fact.type, body: toJson({ type: fact.type, timestamp: at, data }) }];
  },

  markAsTest: ({ body }) => withTestMetadata(body),

  signerFor(sender) {
    return ({ body, eventId, test, nowMs, secret, oldSecret }) => {
      const secrets = oldSecret ? [oldSecret, secret] : [secret];
      return {
        'Content-Type': 'application/json',
        'User-Agent': `${sender}-Webhooks/1.0`,
        'webhook-id': eventId,
        'webhook-timestamp': String(unixSeconds(nowMs)),
        'webhook-signature': secrets.map((each) => standardSignature(each, eventId, nowMs, body)).join(' '),
        ...(test && { 'webhook-test': 'true' }),
      };
    };
  },

  schemeOf: () => 'standard',
  newSecret: () => STANDARD_SECRET_PREFIX + randomBytes(32).toString('base64'),
  secretProblem: (secret) =>
    STANDARD_SECRET.test(secret) ? undefined : 'must be whsec_ and base64 in the standard dialect',
};
