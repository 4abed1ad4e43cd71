import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { ApiError } from '../../core/errors.js';
import { RateLimiter } from '../../core/rate-limiter.js';
import { MINUTE_MS } from '../../core/time.js';
import { parseEvents, parseOptions } from '../../delivery/endpoint-options.js';
import { awaitPlace, turnsFrom } from '../../delivery/options/rate-limit.js';
import { catalogNamesIn } from '../../delivery/options/subscriptions.js';
import { type EndpointSecrets, signingSecrets, targetOf } from '../../delivery/secrets.js';
import { spelled } from '../../dialects/catalog.js';
import type { Post } from '../../outbound/sender.js';
import { checkReceiver } from './check-up.js';
import { visibleEndpoint } from './endpoints.js';
import { defaultName, type ProbeReceiver, sampleProbe, sendProbe } from './probe.js';
import { unknownName } from './subscriptions.js';

/** The test delivery and the check-up of a stored endpoint. They share one rate limit. */
export class Diagnostics {
  private readonly runs: RateLimiter<number>;

  constructor(private readonly context: Context) {
    this.runs = new RateLimiter(
      context.clock,
      context.config.limits.testsPerMinute,
      MINUTE_MS,
      'tests and check-ups a minute',
    );
  }

  async test(caller: Caller, id: string, type: string | undefined) {
    const { receiver } = await this.prepare(caller, id);
    const name = type ? spelled(receiver.brand, type) : defaultName(receiver.brand);
    if (!receiver.brand.catalog.has(name)) throw unknownName(receiver.brand, 'type', name);
    const { statusCode, failure, durationMs, body } = await sendProbe(receiver, sampleProbe(receiver, name));
    return {
      success: !failure,
      statusCode,
      duration: durationMs,
      error: failure?.message ?? null,
      errorCode: failure?.code ?? null,
      responseBody: body,
    };
  }

  async check(caller: Caller, id: string) {
    const { receiver, names } = await this.prepare(caller, id);
    return checkReceiver(receiver, names);
  }

  private async prepare(caller: Caller, id: string): Promise<{ receiver: ProbeReceiver; names: string[] }> {
    const { store, tenantCache, keyring, sender, clock, paused } = this.context;
    const endpoint = await visibleEndpoint(store.reader, caller, id);
    if (paused) throw new ApiError(409, 'PAUSED', 'The server is paused, and opens no outgoing connection');
    const options = parseOptions(endpoint.options);
    if (options.paused)
      throw new ApiError(409, 'PAUSED', 'The endpoint is paused, and gets no request. Set paused to false first.');
    this.runs.take(caller.tenant);
    const { brand } = await tenantCache.current(caller.tenant);
    const sealed = keyring.open<EndpointSecrets>(endpoint.sealed);
    const send = async (post: Post) => {
      if (!options.rateLimit) return sender.send(post);
      const lane = { tenant: endpoint.tenant, lane: endpoint.key };
      const placedAt = await awaitPlace(this.context, lane, options.rateLimit);
      return sender.send({ ...post, awaitTurn: turnsFrom(this.context, lane, options.rateLimit, placedAt) });
    };
    const receiver = {
      brand,
      target: targetOf(endpoint, sealed),
      secrets: signingSecrets(sealed, clock.now()),
      sender: { send },
      clock,
    };
    return { receiver, names: catalogNamesIn(brand, parseEvents(endpoint.events) ?? []) };
  }
}
