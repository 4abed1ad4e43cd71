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

/** The wait that a 429 asks for, if it asks for a valid one. */
export function askedWaitMs({ statusCode, retryAfter = '', body }: Answer, now: number): number | undefined {
  if (statusCode !== 429) return undefined;
  const asked = parseSeconds(retryAfter) ?? parseHttpDate(retryAfter, now) ?? parseSeconds(retryAfterOfBody(body));
  return asked === undefined ? undefined : Math.ceil(Math.min(Math.max(asked, MIN_ASKED_MS), MAX_ASKED_MS));
}

/** The wait after failure number `attempt`. Jitter spreads the retries of an outage, and only ever lengthens a wait. */
export function waitMs(brand: Brand, attempt: number, answer: Answer, now: number): number {
  const scheduledMs = (brand.retryDelaysSeconds[attempt - 1] ?? 0) * 1000;
  return askedWaitMs(answer, now) ?? Math.ceil(scheduledMs) + Math.floor(scheduledMs * JITTER * Math.random());
}
