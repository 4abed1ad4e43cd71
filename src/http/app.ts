import Fastify, {
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
  type preParsingHookHandler,
} from 'fastify';
import type { Context } from '../context.js';
import type { Operator } from '../core/actor.js';
import type { Caller } from '../core/caller.js';
import { ApiError } from '../core/errors.js';
import { toJson } from '../core/json.js';
import { SECOND_MS } from '../core/time.js';
import { Accepts } from './accepts.js';
import { requireMerchant, requireOperator } from './access.js';
import { healthRoutes } from './health.js';
import { takesIdempotencyKey, withIdempotencyKey } from './idempotency.js';
import { discardBody } from './incoming.js';
import { inputReader } from './input.js';
import { toMaskedJson } from './masking.js';
import { servePages } from './pages.js';
import { serialisePipelined } from './pipelining.js';
import { refuse, refuseConnection } from './refusals.js';
import { Download, type Route } from './route.js';
import { apiRoutes } from './routes.js';
import { Shares } from './shares.js';
import type { StepAside } from './turns.js';

declare module 'fastify' {
  interface FastifyInstance {
    takesOperatorKeys: boolean;
  }
  interface FastifyRequest {
    caller: Caller;
    operator: Operator;
  }
}

/** The size limit of every body that is not a report or a callback. */
const USUAL_BODY_BYTES = 1024 * 1024;

const noSuchRoute = (): ApiError => new ApiError(404, 'ROUTE_NOT_FOUND', 'No such route. /docs lists them.');

function addRoute(app: FastifyInstance, context: Context, route: Route, shares: Shares): void {
  const { access, method, sizeLimit, status = 200, contentType = 'application/json; charset=utf-8' } = route;
  const { limits } = context.config;
  const bodyLimit = sizeLimit ? limits[sizeLimit] : USUAL_BODY_BYTES;
  const readInput = inputReader(route, limits);
  const onRequest = async (request: FastifyRequest, reply: FastifyReply) => {
    if (access === 'admin') request.operator = await requireOperator(context, route, request);
    else if (access !== 'open') request.caller = await requireMerchant(context, route, request);
    const provider = route.admit && (await route.admit(request.params));
    // Fastify answers 415 to a malformed type, such as some providers send.
    if (route.rawBody) delete request.raw.headers['content-type'];
    if (sizeLimit) context.publisher.refuseIfFull();
    shares.admit(route, request, reply, provider);
  };
  const preParsing: preParsingHookHandler = ({ countedBody, headers }, _reply, payload, done) =>
    done(null, countedBody && headers['transfer-encoding'] ? countedBody.metered(payload, bodyLimit) : payload);
  const answerCall = async (request: FastifyRequest, reply: FastifyReply, stepAside: StepAside) => {
    reply.code(status);
    const { params, query, warnings, body } = await readInput(request);
    const { caller, operator } = request;
    const answer = await route.handle({ params, query, warnings, body, caller, operator, request, reply, stepAside });
    reply.header('content-type', contentType).header('cache-control', 'no-store');
    // A stopping server waits for its connections, so none may stay open for a next request.
    if (!app.server.listening) reply.header('connection', 'close');
    if (answer instanceof Download) {
      reply.header('content-type', `${route.download}; charset=utf-8`);
      reply.header('content-disposition', `attachment; filename="${answer.fileName}"`);
      return answer.stream;
    }
    if (route.contentType) return answer;
    const onlyReads = access === 'admin' ? operator.role !== 'owner' : access !== 'open' && !caller.canManage;
    return onlyReads && !route.sizeLimit ? toMaskedJson(answer) : toJson(answer);
  };
  const mayRepeat = takesIdempotencyKey(route);
  const handler = (request: FastifyRequest, reply: FastifyReply) =>
    shares.run(route, request, reply, (stepAside) => {
      const run = () => answerCall(request, reply, stepAside);
      return mayRepeat ? withIdempotencyKey(context, request, reply, run) : run();
    });
  for (const url of [route.path, ...(route.aliases ?? [])])
    app.route({ method, url, bodyLimit, onRequest, preParsing, handler });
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
      // Arauto does not use the Host header, and Node would refuse a request without one in another format than our errors.
      requireHostHeader: false,
    },
    return503OnClosing: false,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 16_384 },
    clientErrorHandler: refuseConnection,
    frameworkErrors: (error, _request, reply) => refuse(context, error, reply),
  });
  app.decorateRequest('caller').decorateRequest('operator').decorateRequest('share').decorateRequest('countedBody');
  app.removeAllContentTypeParsers();
  // `*` alone would do, but Fastify caches its choice of a parser only for a type that is named.
  for (const type of ['application/json', '*'])
    app.addContentTypeParser(type, { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
  app.addHook('onRequest', (request, reply, done) => {
    reply.header('x-request-id', request.id).header('x-content-type-options', 'nosniff');
    // Nothing else reads the body of these, and Node would drop it at a pace that stalls other requests.
    if (request.headers['transfer-encoding'] && ['GET', 'HEAD'].includes(request.method)) void discardBody(request.raw);
    done();
  });
  app.addHook('onRequest', serialisePipelined(context.config.limits));
  // Fastify would read the whole body of a request for a missing route before it says so.
  app.addHook('onRequest', (request, _reply, done) => done(request.is404 ? noSuchRoute() : undefined));
  // A client that does not read would otherwise keep its answer in memory, or its file open, for good.
  app.addHook('onSend', (_request, reply, _payload, done) => {
    reply.raw.setTimeout(requestTimeout);
    done();
  });
  app.setErrorHandler((error, _request, reply) => refuse(context, error, reply));
  app.setNotFoundHandler(() => {
    throw noSuchRoute();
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
  const routes = [...healthRoutes(context), ...(withApi ? apiRoutes(context) : [])].filter(
    ({ access }) => forOperator || access !== 'admin',
  );
  if (!forOperator)
    for (const path of ['/portal/console', '/portal/console/*'])
      app.get(path, (_request, reply) => reply.callNotFound());
  const shares = new Shares(context.config.limits, new Accepts(app.server));
  for (const route of routes) addRoute(app, context, route, shares);
  if (withApi) await servePages(app, context, routes);
  return app;
}
