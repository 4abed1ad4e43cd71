import { DEFAULT_LIMITS } from '../config/schema.js';
import { type Clock, SystemClock } from '../core/clock.js';
import { messageOf, SetupError } from '../core/errors.js';
import type { Brand } from '../dialects/brand.js';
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
    return { target, clock, sender: new Sender({ guard, resolve: systemResolver(), clock, responseBodyBytes }) };
  } catch (error) {
    throw new SetupError(messageOf(error));
  }
}

export function usableSecret({ dialect }: Brand, typed: string): string {
  const secret = typed.trim();
  const problem = secret ? dialect.secretProblem?.(secret) : 'is empty';
  if (problem) throw new SetupError(`--secret ${problem}`);
  return secret;
}
