import type { Clock } from '../core/clock.js';
import { timeOfKey } from '../core/ids.js';
import type { Keyring } from '../core/keyring.js';
import type { Telemetry } from '../core/report-error.js';
import type { Tracing } from '../core/tracing.js';
import { openUrl } from '../core/url-password.js';
import { signMessage } from '../dialects/brand.js';
import { loggedHeaders } from '../dialects/signing.js';
import { type Answer, type Post, type Sender, secretsInHeader, withoutSecrets } from '../outbound/sender.js';
import { parseTarget, type Target } from '../outbound/target.js';
import type { Delivery } from '../store/deliveries.js';
import { traceparentOfEvent } from '../store/events.js';
import type { Store } from '../store/store.js';
import { type Secrets, signingSecrets } from './secrets.js';
import type { Tenant } from './tenant-cache.js';
import { urlSigner } from './url-secret.js';

export interface AttemptParts extends Telemetry {
  clock: Clock;
  keyring: Keyring;
  sender: Sender;
  store: Store;
  tracing?: Tracing;
}

/** A delivery under this server's lease. */
export interface Claim {
  tenant: Tenant;
  delivery: Delivery;
  eventId: string;
  body: string;
}

export interface Attempt {
  answer: Answer;
  startedAt: number;
  url: string;
  headers: Record<string, string>;
}

function destinationOf(keyring: Keyring, { tenant, delivery }: Claim): { target: Target; secrets: Secrets } {
  const own = tenant.endpoints.get(delivery.lane)?.open();
  if (own) return { target: own.target, secrets: own };
  return { target: parseTarget(openUrl(keyring, delivery.url ?? '')), secrets: urlSigner(tenant).open() };
}

function observe(
  { log, metrics, clock }: AttemptParts,
  { tenant, delivery, eventId }: Claim,
  { failure, statusCode, durationMs }: Answer,
): void {
  metrics.attempts.inc({ outcome: failure?.code.toLowerCase() ?? 'delivered' });
  metrics.attemptSeconds.observe(durationMs / 1000);
  if (!failure) metrics.deliverySeconds.observe(Math.max(0, clock.now() - timeOfKey(delivery.key)) / 1000);
  // No URL, body or error text: any of them may hold a token or personal data.
  log.info(
    {
      tenant: tenant.id,
      endpoint: tenant.endpoints.get(delivery.lane)?.id,
      delivery: delivery.id,
      event: eventId,
      type: delivery.name,
      attempt: delivery.attempts + 1,
      statusCode,
      failure: failure?.code,
      durationMs,
    },
    'attempt',
  );
}

/** The event's trace is read here, and not with the claim, so that it costs nothing while traces are off. */
async function trace(
  { store, tracing, clock }: AttemptParts,
  { tenant, delivery, eventId }: Claim,
  { failure, statusCode }: Answer,
  startedAt: number,
): Promise<void> {
  const endedAt = clock.now();
  const event = { tenant: tenant.key, key: delivery.event };
  tracing?.recordAttempt({
    // The attempt was made, so a database that is down may cost it only its place in the trace.
    traceparent: await traceparentOfEvent(store.quickReader, event).catch(() => undefined),
    startedAt,
    endedAt,
    errorCode: failure?.code,
    attributes: {
      'arauto.tenant': tenant.id,
      'arauto.endpoint.id': tenant.endpoints.get(delivery.lane)?.id,
      'arauto.delivery.id': delivery.id,
      'arauto.event.id': eventId,
      'arauto.event.type': delivery.name,
      'arauto.attempt': delivery.attempts + 1,
      'http.response.status_code': statusCode ?? undefined,
    },
  });
}

/** Signs the delivery afresh, and sends it once. */
export async function attempt(context: AttemptParts, claim: Claim, awaitTurn?: Post['awaitTurn']): Promise<Attempt> {
  const { tenant, delivery, eventId } = claim;
  const { target, secrets } = destinationOf(context.keyring, claim);
  const startedAt = context.clock.now();
  const { secret, oldSecret } = signingSecrets(secrets, startedAt);
  const { headers, body } = signMessage(tenant.brand, {
    name: delivery.name,
    body: claim.body,
    eventId,
    deliveryId: delivery.id,
    attempt: delivery.attempts + 1,
    test: delivery.test,
    nowMs: startedAt,
    secret,
    oldSecret,
  });
  const timeoutMs = tenant.brand.timeoutSeconds * 1000;
  const answer = await context.sender.send({ target, headers, body, timeoutMs, awaitTurn });
  // A fault of our own is no attempt.
  if (answer.failure?.code === 'SENDER_FAULT') throw answer.failure;
  observe(context, claim, answer);
  if (context.tracing) await trace(context, claim, answer, startedAt);
  const tokens = tenant.brand.signing.tokenHeaders.flatMap((name) => secretsInHeader(headers[name] ?? ''));
  return {
    // A framework's debug page shows the request's headers, and its settings with the signing secret.
    answer: withoutSecrets(answer, [secret, oldSecret ?? '', ...tokens]),
    startedAt,
    url: target.displayUrl,
    headers: loggedHeaders(tenant.brand.signing, headers, { secret, oldSecret }),
  };
}
