import { ApiError } from '../../core/errors.js';
import type { UnreadCode } from '../../providers/adapter.js';

/** Why a callback stays unread. */
export interface Obstacle {
  code: UnreadCode;
  reason: string;
}

/** A brand's own dialect could not render an event, which the operator must mend before a retry. */
export const isDialectFailure = (error: unknown): boolean =>
  error instanceof ApiError && error.code === 'DIALECT_FAILED';

export const DIALECT_FAILED: Obstacle = { code: 'dialect_failed', reason: 'A dialect failed: see its alert' };
