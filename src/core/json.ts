export type JsonObject = { [key: string]: unknown };

/**
 * Marks what passes through JSON.parse or JSON.stringify as a string, but is not one. No input can know it. The portal
 * uses this file too, and a page that is served over plain http has no `randomUUID`.
 */
const MARK = `${crypto.getRandomValues(new Uint32Array(4)).join('-')}-`;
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
/** The next bracket, number or numeric key, after any other text. The count bounds the pattern's own stack. */
const TOKEN = new RegExp(
  String.raw`(?:[^"[\]{}\d-]+|(?!${NUMERIC_KEY})"[^"\\]*(?:\\.[^"\\]*)*"?){0,100}([-\d][\d.eE+-]*|[[\]{}]|${NUMERIC_KEY})?`,
  'sy',
);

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
  if (Array.isArray(value)) return value.map(unmarked);
  if (!isObject(value)) return value;
  const keys = Object.keys(value);
  if (keys.some(isMarked)) return orderedObject(keys.map((key) => [key.replace(MARK, ''), unmarked(value[key])]));
  for (const key of keys) value[key] = unmarked(value[key]);
  return value;
}

/**
 * Parses JSON so that `toJson` gives the same digits and the same order of keys. What JSON.parse would change is
 * first turned into marked strings: a number that would print back with other digits, which becomes RawJson, and a
 * numeric key. The lossless parsers written in JavaScript take hundreds of megabytes for one large batch.
 */
export function parseJson(text: string): unknown {
  // Most bodies are too short to be nested too deep, and one search is quicker than a walk.
  if (text.length <= 2 * MAX_DEPTH && !MAY_NEED_MARKS.test(text)) return JSON.parse(text);
  let depth = 0;
  let costlyValues = 0;
  let marked = '';
  let markedUntil = 0;
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const token = TOKEN.exec(text)?.[1];
    if (!token) continue;
    if (token === ']' || token === '}') depth--;
    else if (token === '[' || token === '{') {
      if (++depth > MAX_DEPTH) throw new NestedTooDeep('is nested too deep');
      costlyValues++;
    } else if (String(Number(token)) !== token) {
      costlyValues++;
      const content = token[0] === '"' ? token.slice(1, -1) : token;
      marked += `${text.slice(markedUntil, TOKEN.lastIndex - token.length)}"${MARK}${content}"`;
      markedUntil = TOKEN.lastIndex;
    }
    if (costlyValues > MAX_COSTLY_VALUES)
      throw new RangeError(
        `has more than the limit of ${MAX_COSTLY_VALUES} objects, lists, decimal numbers and numeric keys`,
      );
  }
  if (markedUntil === 0) return JSON.parse(text);
  // In quotes, a malformed number would pass.
  JSON.parse(text);
  return unmarked(JSON.parse(marked + text.slice(markedUntil)));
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
