import type { Limits } from '../config/schema.js';
import { type ApiError, pastLimit } from '../core/errors.js';
import { endOfString, isObject, parseJson, RawJson } from '../core/json.js';
import { Pace } from '../core/pace.js';

/** In `{"events":[{`. */
const REPORT_DEPTH = 3;
/** Room for fields beside `events`, which are ignored. */
const OTHER_VALUES = 1000;
/** A report's limit does not count the spaces and escapes that it was sent with, so its text may be longer. */
const MAX_GROWTH = 4;

export const tooManyReports = ({ batchReports }: Limits): ApiError =>
  pastLimit('events', `has more than the limit of ${batchReports} reports`);

/** Gives the text of each object or list that lies as deep as a report, and an outline with `[its index]` in its place. */
function cutIntoParts(text: string, limits: Limits): { outline: string; parts: string[] } {
  const parts: string[] = [];
  let [outline, cutUntil, start, depth, values] = ['', 0, 0, 0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at) - 1;
    else if (character === '{' || character === '[') {
      if (++depth === REPORT_DEPTH) start = at;
    } else if ((character === '}' || character === ']') && depth-- === REPORT_DEPTH) {
      outline += `${text.slice(cutUntil, start)}[${parts.length}]`;
      cutUntil = at + 1;
      parts.push(text.slice(start, cutUntil));
    } else if (character === ',' && depth < REPORT_DEPTH) values++;
    if (Math.max(values, parts.length) > limits.batchReports + OTHER_VALUES) throw tooManyReports(limits);
  }
  return { outline: outline + text.slice(cutUntil), parts };
}

/** Parses a batch one report at a time, since megabytes at once would hold up every other request. */
export async function parseLongBatch(text: string, limits: Limits): Promise<unknown> {
  const { outline, parts } = cutIntoParts(text, limits);
  const batch = parseJson(outline);
  if (!isObject(batch) || !Array.isArray(batch.events)) return batch;
  const [pace, tally] = [new Pace(), { costlyValues: 0 }];
  for (const [at, item] of batch.events.entries()) {
    const part = Array.isArray(item) && parts[item[0]];
    if (!part) continue;
    try {
      // One that is far too large stays text, which is enough to refuse it for its size.
      batch.events[at] = part.length > MAX_GROWTH * limits.reportBytes ? new RawJson(part) : parseJson(part, tally);
    } catch (error) {
      throw error instanceof SyntaxError ? new SyntaxError(`in events[${at}]: ${error.message}`) : error;
    }
    await pace.after(part.length);
  }
  return batch;
}
