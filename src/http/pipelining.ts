import type { Socket } from 'node:net';
import type { onRequestHookHandler } from 'fastify';
import type { Limits } from '../config/schema.js';
import { RateLimited } from '../core/rate-limiter.js';

/**
 * Runs the requests of one connection one at a time. Node would start every pipelined request at once, and hold each
 * one's answer or open file until the client reads it, or for good if the connection closes first.
 */
export function serialisePipelined({ pipelinedRequests }: Limits): onRequestHookHandler {
  const queuedOn = new WeakMap<Socket, number>();
  return ({ raw: { socket } }, reply, done) => {
    // Node gives an answer its socket when all the answers before it have been written.
    if (reply.raw.socket) return done();
    const queued = (queuedOn.get(socket) ?? 0) + 1;
    queuedOn.set(socket, queued);
    // Node goes on parsing while the refusal below waits its turn, so only closing stops a flood.
    if (queued > 2 * pipelinedRequests) return void socket.destroy();
    reply.raw.once('socket', () => {
      queuedOn.set(socket, (queuedOn.get(socket) ?? 1) - 1);
      // Node has not finished handing the socket over yet, and other connections get their turn meanwhile.
      setImmediate(() => {
        if (socket.destroyed) return;
        socket.setTimeout(0); // The last answer's deadline must not cut this request short.
        if (queued <= pipelinedRequests) return done();
        reply.header('connection', 'close');
        done(new RateLimited(`Past the limit of ${pipelinedRequests} pipelined requests on one connection`, 1));
      });
    });
  };
}
