export type JsonObject = { [key: string]: unknown };

/**
 * Marks what passes through JSON.parse or JSON.stringify as a string, but is not one. No input can know it. The portal
 * uses this file too, and a page that is served over plain http has no `randomUUID`.
 */
const MARK = Array.from(crypto.getRandomValues(new Uint32Array(3)), (part) => `${part.toString(36)}-`).join('');
const MARKED = new RegExp(`"${MARK}(\\d+)"`, 'g');
/** The texts that the running `toJson` has met. */
let spliced: string[] = [];

/** JSON text that `toJson` splices in as it is. */
export class RawJson {
  constructor(readonly text: string) {}

  toJSON(): string {
    return `${MARK}${spliced.push(this.text) - 1}`;
  }
}

/** Far beyond any limit on a report. It only keeps recursion, here and later, off the end of the stack. */
const MAX_DEPTH = 500;
/** Each of these takes some fifty times its bytes in memory, so a limit on bytes alone does not protect the heap. */
const MAX_COSTLY_VALUES = 500_000;

export class NestedTooDeep extends RangeError {}

/** A key of digits, such as "10", however they are escaped. JavaScript lists such keys first, in numeric order. */
const NUMERIC_KEY = String.raw`"(?:\d|\\u003\d){1,10}"(?=\s*:)`;
const STARTS_NUMERIC_KEY = new RegExp(NUMERIC_KEY, 'y');
/**
 * A well-formed number that stands where a value does. Only such a one may be marked: marking puts it in quotes, which
 * would make invalid JSON such as `[01]` or `{1.0: 2}` valid.
 */
const STARTS_NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?\s*(?:[,\]}]|$)/y;

/** Finds every number that may not print back as it is, and every numeric key. It may also match inside a string. */
const MAY_NEED_MARKS = new RegExp(String.raw`(?:^|[:,[])\s*(?:-0|-?\d+[.eE]|-?\d{16})|${NUMERIC_KEY}`);

/** Like `Object.fromEntries`, but numeric keys keep their places too. A copy made by spreading loses that order. */
export function orderedObject(entries: [string, unknown][]): JsonObject {
  const object = Object.fromEntries(entries);
  if (Object.keys(object).every((key, at) => key === entries[at]?.[0])) return object;
  const order = entries.map(([key]) => key);
  return new Proxy(object, {
    ownKeys: () => [...new Set([...order.filter((key) => Object.hasOwn(object, key)), ...Reflect.ownKeys(object)])],
  });
}

const isMarked = (text: string): boolean => text.startsWith(MARK);

/** Changes the value in place where it can. JSON.parse's own reviver takes up to three times as long. */
function unmarked(value: unknown): unknown {
  if (typeof value === 'string') return isMarked(value) ? new RawJson(value.slice(MARK.length)) : value;
  if (Array.isArray(value))
    for (let at = 0; at < value.length; at++) if (typeof value[at] !== 'number') value[at] = unmarked(value[at]);
  if (!isObject(value)) return value;
  const keys = Object.keys(value);
  if (keys.some(isMarked)) return orderedObject(keys.map((key) => [key.replace(MARK, ''), unmarked(value[key])]));
  for (const key of keys) value[key] = unmarked(value[key]);
  return value;
}

/** Where the string that opens at `start` has ended: just past its closing quote. */
export function endOfString(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === '\\') backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

const isDigit = (character = ''): boolean => character >= '0' && character <= '9';

function endOfDigits(text: string, start: number): number {
  let end = start;
  while (isDigit(text[end])) end++;
  return end;
}

function endOfNumber(text: string, start: number): number {
  let end = endOfDigits(text, start);
  while ('.eE+-'.includes(text[end] ?? ' ')) end = endOfDigits(text, end + 1);
  return end;
}

function matchesAt(pattern: RegExp, text: string, start: number): boolean {
  pattern.lastIndex = start;
  return pattern.test(text);
}

const isNumericKey = (text: string, start: number): boolean =>
  (isDigit(text[start + 1]) || text[start + 1] === '\\') && matchesAt(STARTS_NUMERIC_KEY, text, start);

function printsBack(text: string, start: number, end: number): boolean {
  if (end - start < 16 && endOfDigits(text, start) === end) return true;
  const digits = text.slice(start, end);
  return String(Number(digits)) === digits;
}

/**
 * Parses JSON so that `toJson` gives the same digits and the same order of keys. What JSON.parse would change is
 * first turned into marked strings: a number that would print back with other digits, which becomes RawJson, and a
 * numeric key. The lossless parsers written in JavaScript take hundreds of megabytes for one large batch.
 * The parts of one body share a `tally`, so that they have one limit.
 */
export function parseJson(text: string, tally?: { costlyValues: number }): unknown {
  // Most bodies are too short to be nested too deep, and one search is quicker than a walk.
  if (text.length <= 2 * MAX_DEPTH && !MAY_NEED_MARKS.test(text)) return JSON.parse(text);
  let depth = 0;
  let costlyValues = tally?.costlyValues ?? 0;
  const pieces: string[] = [];
  let markedUntil = 0;
  for (let at = 0, end = 1; at < text.length; at = end++) {
    const character = text[at];
    let toMark: string | undefined;
    if (character === '"') {
      end = endOfString(text, at);
      if (isNumericKey(text, at)) toMark = text.slice(at + 1, end - 1);
    } else if (character === '-' || isDigit(character)) {
      end = endOfNumber(text, at);
      if (!printsBack(text, at, end) && matchesAt(STARTS_NUMBER, text, at)) toMark = text.slice(at, end);
    } else if (character === '[' || character === '{') {
      if (++depth > MAX_DEPTH) throw new NestedTooDeep('is nested too deep');
      costlyValues++;
    } else if (character === ']' || character === '}') depth--;
    if (toMark) {
      costlyValues++;
      pieces.push(text.slice(markedUntil, at), '"', MARK, toMark, '"');
      markedUntil = end;
    }
    if (costlyValues > MAX_COSTLY_VALUES)
      throw new RangeError(
        `has more than the limit of ${MAX_COSTLY_VALUES} objects, lists, decimal numbers and numeric keys`,
      );
  }
  if (tally) tally.costlyValues = costlyValues;
  if (markedUntil === 0) return JSON.parse(text);
  pieces.push(text.slice(markedUntil));
  const marked = pieces.join('');
  pieces.length = 0;
  try {
    return unmarked(JSON.parse(marked));
  } catch {
    // This fails too, with a message that has the sender's own positions, and no mark.
    return JSON.parse(text);
  }
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof RawJson);
}

/** Runs a call of JSON.stringify, and puts each RawJson's text in its place in the result. */
export function withRawJson(stringify: () => string): string {
  const texts: string[] = [];
  spliced = texts;
  const text = stringify();
  spliced = [];
  return texts.length === 0 ? text : text.replace(MARKED, (_, at) => texts[at] as string);
}

export const toJson = (value: unknown, replacer?: (key: string, member: unknown) => unknown): string =>
  withRawJson(() => JSON.stringify(value, replacer) ?? 'null');

/** The same text for the same content, whatever the order of its keys. */
export const toCanonicalJson = (value: unknown): string =>
  toJson(value, (_, member) =>
    isObject(member) ? Object.fromEntries(Object.entries(member).sort(([a], [b]) => (a < b ? -1 : 1))) : member,
  );

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (!isObject(value) && !Array.isArray(value)) return false;
  return levels === 0 || Object.values(value).some((member) => nestsDeeperThan(member, levels - 1));
}
