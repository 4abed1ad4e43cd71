import { randomUUID } from 'node:crypto';
import { ArautoConfigurationError } from './errors.js';

export type JsonObject = Record<string, unknown>;

/** A JSON number that a JavaScript `number` would round. The clients send it back with the same digits. */
export class ExactNumber {
  constructor(readonly digits: string) {
    if (!/^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/.test(digits)) {
      throw new ArautoConfigurationError(`${JSON.stringify(digits)} is not a JSON number.`);
    }
  }

  toString(): string {
    return this.digits;
  }

  /** Text, because `JSON.stringify` can write no other number than a `number`. */
  toJSON(): string {
    return this.digits;
  }
}

/** Numbers cross JSON.parse and JSON.stringify as strings that start with this, which no input can know. */
const MARK = randomUUID();
const MARKED_NUMBER = new RegExp(`"${MARK}([^"]+)"`, 'g');
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

const significantDigits = (number: string): string =>
  /[1-9](\d*[1-9])?/.exec(number.replace(/\.|e.*/gi, ''))?.[0] ?? '';

function wouldRound(token: string): boolean {
  if (/^-?\d+$/.test(token)) return !Number.isSafeInteger(Number(token));
  return significantDigits(token) !== significantDigits(String(Number(token)));
}

/** The value of a JSON text, or undefined if it is not one. */
export function readJson(text: string): unknown {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  const marked = text.replace(STRING_OR_NUMBER, (token) =>
    token[0] !== '"' && wouldRound(token) ? `"${MARK}${token}"` : token,
  );
  if (marked.length === text.length) return value;
  return JSON.parse(marked, (_, member: unknown) =>
    typeof member === 'string' && member.startsWith(MARK) ? new ExactNumber(member.slice(MARK.length)) : member,
  );
}

/** Throws for a value that JSON would turn into null without a word. */
export function requireWritable(name: string, value: unknown): void {
  if ((typeof value === 'number' || value instanceof Date) && !Number.isFinite(Number(value))) {
    throw new ArautoConfigurationError(`${name} is ${value}, which cannot be sent.`);
  }
}

export function writeJson(value: unknown): string {
  const text = JSON.stringify(value, function (this: JsonObject, name: string, converted: unknown) {
    const given = this[name];
    requireWritable(name, given);
    return typeof given === 'bigint' || given instanceof ExactNumber ? `${MARK}${given}` : converted;
  });
  return text.replace(MARKED_NUMBER, '$1');
}

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof ExactNumber);
