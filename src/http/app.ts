import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import type { Context } from '../context.js';
import type { Operator } from '../core/actor.js';
import type { Caller } from '../core/caller.js';
import { groupBy } from '../core/collections.js';
import { ApiError } from '../core/errors.js';
import { toJson } from '../core/json.js';
import { SECOND_MS } from '../core/time.js';
import { requireMerchant, requireOperator } from './access.js';
import { BackPressure } from './back-pressure.js';
import { inputReader } from './input.js';
import { servePages } from './pages.js';
import { refuse, refuseConnection } from './refusals.js';
import type { Route } from './route.js';
import { apiRoutes, operationRoutes } from './routes.js';

declare module 'fastify' {
  interface FastifyInstance {
    takesOperatorKeys: boolean;
  }
  interface FastifyRequest {
    caller: Caller;
    operator: Operator;
  }
}

/** For every body that is not a report or a callback. */
const USUAL_BODY_BYTES = 1024 * 1024;

/** An answer that the kernel's buffers may not hold, so that a client that does not read would pin it in memory. */
const LARGE_ANSWER_CHARACTERS = 64 * 1024;

function addRoute(app: FastifyInstance, context: Context, route: Route, backPressure: BackPressure): void {
  const { access, method, sizeLimit, status = 200, contentType = 'application/json; charset=utf-8' } = route;
  const { limits } = context.config;
  const bodyLimit = sizeLimit ? limits[sizeLimit] : USUAL_BODY_BYTES;
  const readInput = inputReader(route, limits);
  const onRequest = async (request: FastifyRequest) => {
    if (access === 'admin') request.operator = await requireOperator(context, route, request);
    else if (access !== 'open') request.caller = await requireMerchant(context, route, request);
    if (route.admit) await route.admit(request.params);
    if (sizeLimit) backPressure.expect(request, bodyLimit);
  };
  const answerCall = async (request: FastifyRequest, reply: FastifyReply) => {
    reply.code(status);
    const { params, query, warnings, body } = readInput(request);
    const { caller, operator } = request;
    const answer = await route.handle({ params, query, warnings, body, caller, operator, request, reply });
    reply.header('content-type', contentType).header('cache-control', 'no-store');
    // A stopping server waits for its connections, so none may stay open for a next request.
    if (!app.server.listening) reply.header('connection', 'close');
    if (route.contentType) return answer;
    const text = toJson(answer);
    if (text.length > LARGE_ANSWER_CHARACTERS) reply.raw.setTimeout(limits.requestSeconds * SECOND_MS);
    return text;
  };
  const handler = (request: FastifyRequest, reply: FastifyReply) =>
    sizeLimit ? backPressure.hold(request, () => answerCall(request, reply)) : answerCall(request, reply);
  for (const url of [route.path, ...(route.aliases ?? [])]) app.route({ method, url, bodyLimit, onRequest, handler });
}

function createFastify(context: Context): FastifyInstance {
  const requestTimeout = context.config.limits.requestSeconds * SECOND_MS;
  const app = Fastify({
    genReqId: () => crypto.randomUUID(),
    requestTimeout,
    http: {
      requestTimeout,
      headersTimeout: requestTimeout,
      connectionsCheckingInterval: SECOND_MS,
      // Nothing reads Host, and Node's own refusal would lack the shape of ours.
      requireHostHeader: false,
    },
    return503OnClosing: false,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 16_384 },
    clientErrorHandler: refuseConnection,
    frameworkErrors: (error, _request, reply) => refuse(context, error, reply),
  });
  app.decorateRequest('caller').decorateRequest('operator').decorateRequest('countedBytes', 0);
  app.removeAllContentTypeParsers();
  // Fastify remembers which parser a type has only if it is named, so the usual one is.
  for (const type of ['application/json', '*'])
    app.addContentTypeParser(type, { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
  app.addHook('onRequest', (request, reply, done) => {
    reply.header('x-request-id', request.id).header('x-content-type-options', 'nosniff');
    done();
  });
  app.setErrorHandler((error, _request, reply) => refuse(context, error, reply));
  app.setNotFoundHandler(() => {
    throw new ApiError(404, 'ROUTE_NOT_FOUND', 'No such route. /docs lists them.');
  });
  return app;
}

export interface AppOptions {
  /** False for a worker, which answers only the health and metrics routes. */
  withApi: boolean;
  /** False for the public port of a server with --admin-port. */
  forOperator: boolean;
}

export async function createApp(context: Context, { withApi, forOperator }: AppOptions): Promise<FastifyInstance> {
  const app = createFastify(context).decorate('takesOperatorKeys', forOperator);
  const routes = [...operationRoutes(context), ...(withApi ? apiRoutes(context) : [])].filter(
    ({ access }) => forOperator || access !== 'admin',
  );
  if (!forOperator)
    for (const path of ['/portal/console', '/portal/console/*'])
      app.get(path, (_request, reply) => reply.callNotFound());
  for (const ofAccess of groupBy(routes, ({ access }) => access).values()) {
    // Each kind of caller has its own allowance, so that no provider or merchant can crowd out the operator's reports.
    const backPressure = new BackPressure(context);
    for (const route of ofAccess) addRoute(app, context, route, backPressure);
  }
  if (withApi) await servePages(app, context, routes);
  return app;
}
