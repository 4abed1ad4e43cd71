import { ArautoApiError, ArautoConnectionError } from '../errors.js';
import { isObject } from '../json.js';

const FIRST_BACKOFF_SECONDS = 0.5;
const MAX_BACKOFF_SECONDS = 8;
const MAX_RETRY_AFTER_SECONDS = 60;

export function apiErrorOf({ status, headers }: Response, body: unknown): ArautoApiError {
  const retryAfter = readRetryAfter(headers.get('retry-after') ?? '');
  if (isObject(body) && typeof body.code === 'string') return new ArautoApiError(status, body, retryAfter);
  const message =
    status >= 300 && status < 400
      ? `Redirected to ${headers.get('location')}, which is not followed. Check baseUrl.`
      : `The answer (${status}) did not come from Arauto's API. Check baseUrl and any proxy on the way.`;
  return new ArautoApiError(status, { message, requestId: headers.get('x-request-id') ?? undefined }, retryAfter);
}

function readRetryAfter(value: string): number | undefined {
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value);
  // Date.parse alone finds a date in "-3".
  const time = value.endsWith('GMT') ? Date.parse(value) : Number.NaN;
  return Number.isNaN(time) ? undefined : Math.max(0, (time - Date.now()) / 1000);
}

/** How long to wait before trying again, or undefined if that cannot help. */
export function retryDelaySeconds(error: unknown, retries: number): number | undefined {
  const backoff = Math.min(FIRST_BACKOFF_SECONDS * 2 ** retries, MAX_BACKOFF_SECONDS) * (1 - Math.random() / 4);
  if (error instanceof ArautoConnectionError) return backoff;
  if (!(error instanceof ArautoApiError) || (error.status !== 429 && error.status < 500)) return undefined;
  const delay = error.retryAfterSeconds ?? backoff;
  // Coming back early would ignore the server, and waiting for minutes is the caller's decision.
  return delay <= MAX_RETRY_AFTER_SECONDS ? delay : undefined;
}
