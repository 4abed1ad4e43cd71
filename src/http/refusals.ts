import { type IncomingMessage, STATUS_CODES } from 'node:http';
import { type Duplex, Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import type { Context } from '../context.js';
import { ApiError, codeOf, messageOf, StoreUnavailable } from '../core/errors.js';
import { RateLimited } from '../core/rate-limiter.js';
import { reportError } from '../core/report-error.js';
import { DialectFailure } from '../dialects/dialect.js';
import { discardBody } from './incoming.js';

export const tooLarge = (what: string, bytes: number): ApiError =>
  new ApiError(413, 'PAYLOAD_TOO_LARGE', `${what} is larger than the limit of ${bytes} bytes`);

const plainRefusal = (statusCode: number, message: string): ApiError =>
  new ApiError(statusCode, (STATUS_CODES[statusCode] ?? 'Bad Request').toUpperCase().replace(/\W+/g, '_'), message);

function asRefusal(context: Context, error: unknown, { request }: FastifyReply): ApiError {
  // The log gets the route's pattern, because the URL can hold a provider's token or a payer's document.
  const where = () => ({ requestId: request.id, route: request.routeOptions?.url });
  if (error instanceof StoreUnavailable) reportError(context, 'http', error, where());
  // The module's path and error are the operator's to see, not a merchant's.
  if (error instanceof DialectFailure && !where().route?.startsWith('/admin/'))
    return new ApiError(500, error.code, 'The gateway could not make this event. Its operator has been told.');
  if (error instanceof ApiError) return error;
  if (codeOf(error) === 'FST_ERR_CTP_BODY_TOO_LARGE') return tooLarge('The body', request.routeOptions.bodyLimit);
  const { statusCode = 500 } = error as { statusCode?: number };
  if (statusCode >= 400 && statusCode < 500) return plainRefusal(statusCode, messageOf(error));
  reportError(context, 'http', error, where());
  return new ApiError(500, 'INTERNAL_ERROR', 'Arauto failed. Its log has this requestId.');
}

/**
 * Gives the whole answer at once, but ends it only when the request has ended. To close on a client that is still
 * sending resets its connection, and it never reads why it was refused. `limits.requestSeconds` bounds the wait.
 */
async function* lingering(body: string, request: IncomingMessage): AsyncGenerator<string> {
  yield body;
  await discardBody(request);
}

export function refuse(context: Context, error: unknown, reply: FastifyReply): void {
  const refusal = asRefusal(context, error, reply);
  const { id, raw } = reply.request;
  const body = JSON.stringify(refusal.toBody(id));
  if (refusal instanceof RateLimited) reply.header('retry-after', refusal.retryAfterSeconds);
  if (refusal.statusCode === 503) reply.header('retry-after', 1);
  if (refusal.statusCode === 401) reply.header('www-authenticate', 'Bearer');
  reply
    .code(refusal.statusCode)
    .header('x-request-id', id)
    .header('content-length', Buffer.byteLength(body))
    .type('application/json; charset=utf-8')
    .send(raw.complete ? body : Readable.from(lingering(body, raw)));
}

const CLIENT_ERRORS: Record<string, [number, string]> = {
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'The request did not arrive within limits.requestSeconds'],
  HPE_HEADER_OVERFLOW: [431, 'The URL and headers are too large'],
};

/** Answers on the bare socket when Node could not parse a request, or it did not arrive in time. */
export function refuseConnection(error: Error, socket: Duplex): void {
  const refusal = plainRefusal(...(CLIENT_ERRORS[codeOf(error)] ?? [400, 'The request is not valid HTTP']));
  const id = crypto.randomUUID();
  const body = JSON.stringify(refusal.toBody(id));
  const head = [
    `HTTP/1.1 ${refusal.statusCode} ${STATUS_CODES[refusal.statusCode]}`,
    'Content-Type: application/json',
    `Content-Length: ${body.length}`,
    `X-Request-Id: ${id}`,
    'Connection: close',
  ];
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}
