import type { Brand } from './brand.js';
import { STANDARD_SECRET_PREFIX } from './signatures.js';
import { standard } from './standard.js';

// What Standard Webhooks 1.0 rules out, but a gateway that moves in may already have. It is accepted, with a warning.

type Warned = { warnings?: string[] };

/** Node reads base64 whatever its padding, and the specification's libraries do not. */
export function secretWarnings({ dialect }: Brand, field: string, secret: string | undefined): Warned {
  if (dialect !== standard || secret === undefined) return {};
  const base64 = secret.replace(STANDARD_SECRET_PREFIX, '');
  if (Buffer.from(base64, 'base64').toString('base64') === base64) return {};
  const warning = `${field} is not exact, padded base64, so the Standard Webhooks libraries cannot read it. A receiver that uses one needs a new secret.`;
  return { warnings: [warning] };
}

export function eventIdWarnings({ dialect }: Brand, eventId: string | undefined): Warned {
  if (dialect !== standard || !eventId?.includes('.')) return {};
  const warning =
    'eventId has a full stop, which Standard Webhooks forbids in a webhook-id, because it separates the parts of the signed text.';
  return { warnings: [warning] };
}
