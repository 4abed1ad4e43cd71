import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Context } from '../context.js';
import { invalid } from '../core/errors.js';
import { answerOnce } from '../features/idempotency/saved-answers.js';
import type { Route } from './route.js';

const MAX_KEY_LENGTH = 255;

/** Reports and callbacks are left out: they are safe to repeat by their own rules, and two more commits would slow them. */
export const takesIdempotencyKey = ({ method, access, sizeLimit, contentType, download }: Route): boolean =>
  method === 'POST' && access !== 'open' && !contentType && !download && !(access === 'admin' && sizeLimit);

/** Gives the text of `run`, or of the earlier request with the same Idempotency-Key. */
export async function withIdempotencyKey(
  context: Context,
  { headers, url, body, share, caller }: FastifyRequest,
  reply: FastifyReply,
  run: () => Promise<unknown>,
): Promise<unknown> {
  const key = headers['idempotency-key'];
  if (!key) return run();
  if (key.length > MAX_KEY_LENGTH) throw invalid('Idempotency-Key', `must have at most ${MAX_KEY_LENGTH} characters`);
  // A gateway that calls for its merchants passes on their keys, which must not meet.
  const sender = [headers.authorization, headers.apikey, headers['x-arauto-tenant'], headers['x-arauto-mode']];
  const request = {
    secret: JSON.stringify([...sender, key]),
    content: `${url} ${body ?? ''}`,
    // The portal counts apart from the keys, so that a program that has used up its room does not lock people out.
    share: caller ? `${share} ${caller.actor.kind}` : share,
    maxBytes: caller && context.config.limits.savedAnswerBytes,
  };
  const { status, text } = await answerOnce(context, request, async () => {
    const text = String(await run());
    return { status: reply.statusCode, text };
  });
  reply.code(status).type('application/json; charset=utf-8').header('cache-control', 'no-store');
  return text;
}
