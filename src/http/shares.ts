import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Limits } from '../config/schema.js';
import { shareOf } from '../core/caller.js';
import { Lines } from '../core/lines.js';
import { RateLimited } from '../core/rate-limiter.js';
import { overloaded } from '../publishing/publisher.js';
import type { Accepts } from './accepts.js';
import { BackPressure, type CountedBody } from './back-pressure.js';
import type { Route } from './route.js';
import { type StepAside, Turns } from './turns.js';

declare module 'fastify' {
  interface FastifyRequest {
    /** Whom its bytes and its work count against. */
    share: string;
    countedBody: CountedBody | undefined;
  }
}

/** Bodies past these sizes are rare in honest use, and can take long to parse. */
const HEAVY_TENANT_BYTES = 32 * 1024;
const HEAVY_CALLBACK_BYTES = 8 * 1024;
/** How much of one provider's smaller callbacks is worked on at once. That is about a hundred with one Pix each. */
const CALLBACK_BYTES_AT_ONCE = 32 * 1024;
const LEAST_CALLBACK_BYTES = 256;

function senderOf({ caller, operator }: FastifyRequest, provider: string | undefined): string {
  if (caller) return shareOf(caller);
  return operator ? `operator ${operator.actor.id}` : `provider ${provider}`;
}

/** Counts each request against whoever sent it: a tenant in one mode, a provider, or an operator key. */
export class Shares {
  // Each kind of sender has its own pool, so that no crowd of providers or tenants can slow the operator's reports.
  private readonly reports: BackPressure;
  private readonly callbacks: BackPressure;
  private readonly tenantBodies: BackPressure;
  private readonly reads: Turns;
  private readonly heavyWork: Turns;
  private readonly smallCallbacks = new Lines(CALLBACK_BYTES_AT_ONCE);

  constructor(
    { waitingBytes, tenantWaitingBytes, readsAtOnce, requestSeconds }: Limits,
    private readonly accepts: Accepts,
  ) {
    this.reports = new BackPressure(waitingBytes, overloaded);
    this.callbacks = new BackPressure(waitingBytes, overloaded);
    this.tenantBodies = new BackPressure(
      tenantWaitingBytes,
      () => new RateLimited(`Past the limit of ${tenantWaitingBytes} bytes of request bodies in flight`, 1),
    );
    this.reads = new Turns({ perShare: readsAtOnce, requestSeconds });
    this.heavyWork = new Turns({ perShare: 1, requestSeconds, rests: true });
  }

  /** Once the sender is known, and before the body is read. Throws if its share has no room for the body. */
  admit(route: Route, request: FastifyRequest, reply: FastifyReply, provider: string | undefined): void {
    request.share = senderOf(request, provider);
    request.countedBody = this.poolOf(route)?.expect(request, reply);
  }

  /** Runs a request's handler, in its turn if it must take one. */
  run<Result>(
    route: Route,
    request: FastifyRequest,
    reply: FastifyReply,
    handle: (stepAside: StepAside) => Promise<Result>,
  ): Promise<Result> {
    const bytes = (request.body as Buffer | undefined)?.length ?? 0;
    const start = () => {
      const turns = this.turnsOf(route, bytes);
      if (turns)
        return turns.run(request.share, reply.raw, async (stepAside) => {
          await this.accepts.burst;
          return handle(stepAside);
        });
      const atOnce = () => handle((wait) => wait);
      if (!route.admit) return atOnce();
      return this.smallCallbacks.run(request.share, Math.max(bytes, LEAST_CALLBACK_BYTES), atOnce);
    };
    return request.countedBody ? request.countedBody.during(start) : start();
  }

  /** The operator's own changes are not counted, so that it can still suspend a tenant during a flood of reports. */
  private poolOf({ access, method, sizeLimit }: Route): BackPressure | undefined {
    if (method === 'GET') return undefined;
    if (access === 'admin') return sizeLimit && this.reports;
    return access === 'open' ? this.callbacks : this.tenantBodies;
  }

  private turnsOf({ access, method, contentType, searches }: Route, bytes: number): Turns | undefined {
    // Health checks and metrics must be answered however busy the server is.
    if (method === 'GET') return access === 'open' || contentType ? undefined : this.reads;
    if (access === 'admin') return undefined;
    const heavyBytes = access === 'open' ? HEAVY_CALLBACK_BYTES : HEAVY_TENANT_BYTES;
    // Even an empty request to the sandbox may work on a very large payment.
    if (access === 'sandbox' || bytes > heavyBytes) return this.heavyWork;
    return searches ? this.reads : undefined;
  }
}
