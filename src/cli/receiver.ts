import { DEFAULT_LIMITS } from '../config/schema.js';
import { type Clock, SystemClock } from '../core/clock.js';
import { messageOf, SetupError } from '../core/errors.js';
import type { Brand } from '../dialects/brand.js';
import type { SendFailure } from '../outbound/failures.js';
import { TargetGuard } from '../outbound/guard.js';
import { systemResolver } from '../outbound/resolver.js';
import { Sender } from '../outbound/sender.js';
import { parseTarget, type Target } from '../outbound/target.js';
import { withScheme } from './options.js';

export interface Receiver {
  target: Target;
  sender: Sender;
  clock: Clock;
}

/** The way to a receiver that the user has named. It is their own machine that connects, so any address will do. */
export function receiverAt(typed: string, field: string): Receiver {
  const { urlLength, responseBodyBytes } = DEFAULT_LIMITS;
  const guard = new TargetGuard({ allowTargets: ['0.0.0.0/0', '::/0'], allowHttp: true, urlLength });
  const clock = new SystemClock();
  try {
    const target = parseTarget(guard.checkUrl(withScheme(typed), field));
    return { target, clock, sender: new Sender({ guard, resolve: systemResolver(clock), clock, responseBodyBytes }) };
  } catch (error) {
    throw new SetupError(messageOf(error));
  }
}

/** A receiver on the user's own machine needs no public certificate: this command has to trust the one that it has. */
export function localAdvice(failure: SendFailure | undefined): string {
  if (failure?.code !== 'TLS_UNTRUSTED' && failure?.code !== 'TLS_INCOMPLETE_CHAIN') return failure?.message ?? '';
  return 'Its TLS certificate is not trusted here. Set NODE_EXTRA_CA_CERTS to the PEM file of that certificate or of its authority and start again, or use http://.';
}

export function usableSecret({ dialect }: Brand, typed: string): string {
  const secret = typed.trim();
  const problem = secret ? dialect.secretProblem?.(secret) : 'is empty';
  if (problem) throw new SetupError(`--secret ${problem}`);
  return secret;
}
