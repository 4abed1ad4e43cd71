import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import type { Caller } from '../core/caller.js';
import { ApiError } from '../core/errors.js';
import { toJson } from '../core/json.js';
import { SECOND_MS } from '../core/time.js';
import type { Services } from '../delivery/services.js';
import { overloaded } from '../publishing/publisher.js';
import { requireAdmin, requireMerchant } from './access.js';
import { inputReader } from './input.js';
import { servePages } from './pages.js';
import { refuse, refuseConnection } from './refusals.js';
import type { Parts, Route } from './route.js';
import { apiRoutes, operationRoutes } from './routes.js';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }
}

/** For every body that is not a report or a callback. */
const USUAL_BODY_BYTES = 1024 * 1024;

type Gate = (request: FastifyRequest, reply: FastifyReply, bodyLimit: number) => void;

/** Refuses a report before its body is read, while too many bytes of others are waiting to be stored. */
function backPressure({ services, publisher }: Parts): Gate {
  let waitingBytes = 0;
  return (request, reply, bodyLimit) => {
    // A chunked body does not tell its size.
    const bytes = Number(request.headers['content-length'] ?? bodyLimit / 16);
    if (bytes > bodyLimit) return;
    publisher.refuseIfFull();
    if (waitingBytes > 0 && waitingBytes + bytes > services.config.limits.waitingBytes) throw overloaded();
    waitingBytes += bytes;
    reply.raw.on('close', () => {
      waitingBytes -= bytes;
    });
  };
}

function addRoute(app: FastifyInstance, parts: Parts, route: Route, admit: Gate): void {
  const { access, method, sizeLimit, status = 200, contentType = 'application/json; charset=utf-8' } = route;
  const bodyLimit = sizeLimit ? parts.services.config.limits[sizeLimit] : USUAL_BODY_BYTES;
  const readInput = inputReader(route);
  const onRequest = async (request: FastifyRequest, reply: FastifyReply) => {
    if (access === 'admin') requireAdmin(parts, request);
    else if (access !== 'open') request.caller = await requireMerchant(parts, route, request);
    if (sizeLimit) admit(request, reply, bodyLimit);
  };
  const handler = async (request: FastifyRequest, reply: FastifyReply) => {
    reply.code(status);
    const { params, query, warnings, body } = readInput(request);
    const answer = await route.handle({ params, query, warnings, body, caller: request.caller, request, reply });
    reply.header('content-type', contentType).header('cache-control', 'no-store');
    // A stopping server waits for its connections, so none may stay open for a next request.
    if (!app.server.listening) reply.header('connection', 'close');
    return route.contentType ? answer : toJson(answer);
  };
  for (const url of [route.path, ...(route.aliases ?? [])]) app.route({ method, url, bodyLimit, onRequest, handler });
}

function createFastify(services: Services): FastifyInstance {
  const requestTimeout = services.config.limits.requestSeconds * SECOND_MS;
  const app = Fastify({
    genReqId: () => crypto.randomUUID(),
    requestTimeout,
    http: { requestTimeout, headersTimeout: requestTimeout, connectionsCheckingInterval: SECOND_MS },
    return503OnClosing: false,
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 16_384 },
    clientErrorHandler: refuseConnection,
    frameworkErrors: (error, _request, reply) => refuse(services, error, reply),
  });
  app.decorateRequest('caller');
  app.removeAllContentTypeParsers();
  // Fastify remembers which parser a type has only if it is named, so the usual one is.
  for (const type of ['application/json', '*'])
    app.addContentTypeParser(type, { parseAs: 'buffer' }, (_request, bytes, done) => done(null, bytes));
  app.addHook('onRequest', (request, reply, done) => {
    reply.header('x-request-id', request.id).header('x-content-type-options', 'nosniff');
    done();
  });
  app.setErrorHandler((error, _request, reply) => refuse(services, error, reply));
  app.setNotFoundHandler(() => {
    throw new ApiError(404, 'ROUTE_NOT_FOUND', 'No such route. /docs lists them.');
  });
  return app;
}

/** A worker answers only the health and metrics routes. */
export async function createApp(parts: Parts, { withApi }: { withApi: boolean }): Promise<FastifyInstance> {
  const app = createFastify(parts.services);
  const routes = [...operationRoutes(parts), ...(withApi ? apiRoutes(parts) : [])];
  const admit = backPressure(parts);
  for (const route of routes) addRoute(app, parts, route, admit);
  if (withApi) await servePages(app, parts.services.config, routes);
  return app;
}
