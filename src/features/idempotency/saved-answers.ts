import type { Context } from '../../context.js';
import { ApiError, StoreUnavailable } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { Keyring } from '../../core/keyring.js';
import { RateLimited } from '../../core/rate-limiter.js';
import { reportError } from '../../core/report-error.js';
import { HOUR_MS, MINUTE_MS } from '../../core/time.js';
import {
  bytesSavedFor,
  deleteAnswers,
  reserveAnswer,
  type SavedAnswer,
  saveAnswer,
  someAnswersFromBefore,
} from '../../store/saved-answers.js';

export interface Answer {
  status: number;
  text: string;
}

export interface KeyedRequest {
  /** The caller's own key and its Idempotency-Key. It is never stored. */
  secret: string;
  /** All that makes it this request and no other. */
  content: string;
  /** Whom its answer counts against. */
  share: string;
  /** How much that share may have saved. */
  maxBytes: number | undefined;
}

const KEPT_MS = 24 * HOUR_MS;
/** A request that has had no answer for this long is taken to have been cut off. */
const CUT_OFF_MS = 2 * MINUTE_MS;
const MAX_ANSWER_CHARACTERS = 1024 * 1024;
const RETRY_WHEN_FULL_SECONDS = 3600;

function refuseRepeat(earlier: SavedAnswer, requestHash: string, now: number): ApiError {
  if (earlier.requestHash !== requestHash)
    return new ApiError(
      409,
      'IDEMPOTENCY_KEY_REUSED',
      'This Idempotency-Key was used for a request with other content',
    );
  if (earlier.sealed === '')
    return new ApiError(
      409,
      'OUTCOME_UNKNOWN',
      'The first request with this Idempotency-Key succeeded, but an erasure of personal data has removed its answer',
    );
  if (now - earlier.createdAt < CUT_OFF_MS)
    return new ApiError(409, 'REQUEST_IN_PROGRESS', 'The first request with this Idempotency-Key has not ended');
  const advice = 'See whether it took effect, and if not, send it with a new key.';
  return new ApiError(409, 'OUTCOME_UNKNOWN', `The first request with this Idempotency-Key was cut off. ${advice}`);
}

/**
 * Runs a request once, and gives each repeat the same answer. An answer may hold a key that Arauto otherwise keeps only
 * as a hash, so it is encrypted with the request's `secret`: neither the database nor the server's keys can open it.
 */
export async function answerOnce(
  context: Pick<Context, 'store' | 'clock' | 'log' | 'metrics'>,
  { secret, content, share, maxBytes }: KeyedRequest,
  run: () => Promise<Answer>,
): Promise<Answer> {
  const { store, clock } = context;
  const name = sha256(`name ${secret}`);
  const requestHash = sha256(`request ${secret} ${content}`);
  const keyring = new Keyring([sha256(`key ${secret}`)]);
  const earlier = await store.writeFor(share, async (transaction) => {
    const row = await reserveAnswer(transaction, { name, requestHash, share });
    // Dropping old answers to make room would let their repeats run again.
    if (row || maxBytes === undefined || (await bytesSavedFor(transaction, share)) <= maxBytes) return row;
    throw new RateLimited(
      `Past the limit of ${maxBytes} bytes of answers saved in 24 hours. A request without an Idempotency-Key still works.`,
      RETRY_WHEN_FULL_SECONDS,
    );
  });
  if (earlier?.sealed && earlier.requestHash === requestHash) return keyring.open<Answer>(earlier.sealed);
  if (earlier) throw refuseRepeat(earlier, requestHash, clock.now());

  // The caller gets the request's own outcome even if it cannot be noted here. A repeat is then refused, never run.
  const note = (answer?: Answer) =>
    store
      .writeFor(share, (transaction) =>
        answer ? saveAnswer(transaction, name, keyring.seal(answer)) : deleteAnswers(transaction, [{ name }]),
      )
      .catch((error) => reportError(context, 'http', error));
  try {
    const answer = await run();
    // Only an export is this large, and it is safe to run again.
    await note(answer.text.length > MAX_ANSWER_CHARACTERS ? undefined : answer);
    return answer;
  } catch (error) {
    // A refusal has changed nothing, so the key is free again. After any other error, the change may have committed.
    if (error instanceof ApiError && !(error instanceof StoreUnavailable)) await note();
    throw error;
  }
}

/** Tells whether there may be more. */
export async function deleteOldAnswers({ store, clock }: Pick<Context, 'store' | 'clock'>): Promise<boolean> {
  const old = await someAnswersFromBefore(store.reader, clock.now() - KEPT_MS);
  if (old.length > 0) await store.write((transaction) => deleteAnswers(transaction, old));
  return old.length > 0;
}
