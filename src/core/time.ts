export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

let last = { ms: Number.NaN, text: '' };

/** All reports of a commit ask for the same time, so the last one is remembered. */
export function isoTime(ms: number): string {
  if (ms !== last.ms) last = { ms, text: new Date(ms).toISOString() };
  return last.text;
}

export const isoTimeOrNull = (ms: number | null | undefined): string | null => (ms == null ? null : isoTime(ms));

// A space may stand for the offset's plus sign, which is what an unescaped query string turns it into.
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(?: ?(Z)| ?([+ -])(\d\d):?(\d\d)?)?)?$/;

/** Milliseconds of an ISO 8601 time. Without an offset it is ambiguous, and is read only if `assumeUtc`. */
export function parseTime(text: string, assumeUtc = false): number | undefined {
  const parts = ISO_TIME.exec(text.trim().toUpperCase());
  if (!parts) return undefined;
  const [, date, minutes = '00:00', seconds = ':00', utc, sign, offsetHours, offsetMinutes = '00'] = parts;
  if (!utc && !sign && !assumeUtc) return undefined;
  // Date.parse rolls 30 February over into March.
  if (new Date(`${date}T00:00Z`).getUTCDate() !== Number(date?.slice(8))) return undefined;
  const offset = sign ? `${sign === '-' ? '-' : '+'}${offsetHours}:${offsetMinutes}` : 'Z';
  const ms = Date.parse(`${date}T${minutes}${seconds}${offset}`);
  return /^\d{4}-/.test(new Date(ms).toJSON() ?? '') ? ms : undefined;
}
