export type JsonObject = { [key: string]: unknown };

/** JSON text that `toJson` splices in as it is. */
export class RawJson {
  constructor(readonly text: string) {}
}

/** Far beyond any limit on a report. It only keeps recursion, here and later, off the end of the stack. */
const DEEPEST = 500;
/** Each of these takes some fifty times its bytes in memory, so a limit on bytes alone does not protect the heap. */
const MOST_COSTLY_VALUES = 500_000;

export class NestedTooDeep extends RangeError {}

const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d[\d.eE+-]*|[[\]{}]/gs;
/** Marks the digits of a number while they pass through JSON.parse as a string. No input can know it. */
const DIGITS = crypto.randomUUID();

/**
 * Parses JSON. A number that would print back with other digits becomes RawJson. The parsers that do this in
 * JavaScript build strings a character at a time, which takes hundreds of megabytes for one large batch.
 */
export function parseJson(text: string): unknown {
  let depth = 0;
  let costlyValues = 0;
  let marked = '';
  let markedUntil = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token[0] === '"') continue;
    if (token === ']' || token === '}') depth--;
    else if (token === '[' || token === '{') {
      if (++depth > DEEPEST) throw new NestedTooDeep('is nested too deep');
      costlyValues++;
    } else if (String(Number(token)) !== token) {
      costlyValues++;
      marked += `${text.slice(markedUntil, index)}"${DIGITS}${token}"`;
      markedUntil = index + token.length;
    }
    if (costlyValues > MOST_COSTLY_VALUES)
      throw new RangeError(`has more than the limit of ${MOST_COSTLY_VALUES} objects, lists and decimal numbers`);
  }
  if (markedUntil === 0) return JSON.parse(text);
  // In quotes, a malformed number would pass.
  JSON.parse(text);
  return JSON.parse(marked + text.slice(markedUntil), (_, member) =>
    typeof member === 'string' && member.startsWith(DIGITS) ? new RawJson(member.slice(DIGITS.length)) : member,
  );
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof RawJson);
}

function write(value: unknown, sortKeys: boolean): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (value instanceof RawJson) return value.text;
  if (Array.isArray(value)) return `[${value.map((item) => write(item, sortKeys)).join(',')}]`;
  let members = '';
  for (const key of sortKeys ? Object.keys(value).sort() : Object.keys(value)) {
    const member = (value as JsonObject)[key];
    if (member !== undefined) members += `${members && ','}${JSON.stringify(key)}:${write(member, sortKeys)}`;
  }
  return `{${members}}`;
}

export const toJson = (value: unknown): string => write(value, false);

/** The same text for the same content, whatever the order of its keys. */
export const toCanonicalJson = (value: unknown): string => write(value, true);

export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (!isObject(value) && !Array.isArray(value)) return false;
  return levels === 0 || Object.values(value).some((member) => nestsDeeperThan(member, levels - 1));
}
