import { timeOfKey } from '../core/ids.js';
import { DAY_MS } from '../core/time.js';
import type { Brand } from '../dialects/brand.js';
import type { Answer } from '../outbound/sender.js';

const JITTER = 0.1;
const MIN_ASKED_MS = 1000;
const MAX_ASKED_MS = 300_000;

function parseSeconds(value: unknown): number | undefined {
  if (typeof value === 'string' && /^\d+(\.\d+)?$/.test(value.trim())) return Number(value) * 1000;
  return typeof value === 'number' && value >= 0 ? value * 1000 : undefined;
}

function parseHttpDate(text: string, now: number): number | undefined {
  // Date.parse alone would find a date in "-3". An HTTP date starts with a day's name, and is in GMT even if it does not say so.
  if (!/^\s*(mon|tue|wed|thu|fri|sat|sun).*\d\d:\d\d:\d\d/i.test(text)) return undefined;
  const ms = Date.parse(/GMT|UTC|[+-]\d{4}\s*$/i.test(text) ? text : `${text} GMT`);
  return Number.isNaN(ms) ? undefined : ms - now;
}

function retryAfterOfBody(body: string | null): unknown {
  try {
    return JSON.parse(body ?? '').retry_after;
  } catch {
    return undefined;
  }
}

function retryAfterMs({ retryAfter = '', body }: Answer, now: number, maxMs: number): number | undefined {
  const asked = parseSeconds(retryAfter) ?? parseHttpDate(retryAfter, now) ?? parseSeconds(retryAfterOfBody(body));
  return asked === undefined ? undefined : Math.ceil(Math.min(Math.max(asked, MIN_ASKED_MS), maxMs));
}

/** The wait that a 429 asks for, if it asks for a valid one. */
export const askedWaitMs = (answer: Answer, now: number): number | undefined =>
  answer.statusCode === 429 ? retryAfterMs(answer, now, MAX_ASKED_MS) : undefined;

/** Standard Webhooks gives more statuses than 429 a meaning. */
const isStandard = (brand: Brand, { statusCode }: Answer, ...statuses: number[]): boolean =>
  brand.dialect.name === 'standard' && statuses.includes(statusCode ?? 0);

/** How long the endpoint's other deliveries wait, if the answer says that the receiver is overloaded. */
export function lanePauseMs(brand: Brand, answer: Answer, now: number): number | undefined {
  if (answer.statusCode !== 429 && !isStandard(brand, answer, 502, 504)) return undefined;
  return retryAfterMs(answer, now, MAX_ASKED_MS) ?? MIN_ASKED_MS;
}

/**
 * The wait after failure number `attempts`. Jitter spreads the retries of an outage, and only ever lengthens a wait.
 *
 * A 429 can ask for less than the schedule gives. The difference is owed to the delivery, and is paid before its last
 * attempt. With waits of 60 s, 300 s and 900 s, and `Retry-After: 1` each time, it waits 1 s, 1 s and then 1,258 s.
 */
export function nextWait(
  brand: Brand,
  { attempts, owedMs }: { attempts: number; owedMs: number },
  answer: Answer,
  now: number,
): { waitMs: number; owedMs: number } {
  const delays = brand.retryDelaysSeconds;
  const scheduledMs = Math.ceil((delays[attempts - 1] ?? 0) * 1000);
  const unavailableMs = isStandard(brand, answer, 502, 503, 504) ? retryAfterMs(answer, now, DAY_MS) : undefined;
  const usualMs = Math.max(scheduledMs + Math.floor(scheduledMs * JITTER * Math.random()), unavailableMs ?? 0);
  const waitMs = askedWaitMs(answer, now) ?? usualMs;
  if (attempts >= delays.length) return { waitMs: Math.max(waitMs, scheduledMs + owedMs), owedMs: 0 };
  return { waitMs, owedMs: owedMs + scheduledMs - waitMs };
}

/** The wait of a delivery that was held back without an attempt. It grows with the delivery's age, from 5 s to 5 minutes. */
export const recheckMs = ({ key }: { key: number }, now: number): number =>
  Math.min(Math.max(Math.ceil((now - timeOfKey(key)) / 10), 5000), 300_000);
