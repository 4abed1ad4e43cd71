import { isObject, orderedObject, RawJson, withRawJson } from '../core/json.js';

// A module's code expects plain numbers, and writes its body with JSON.stringify. Both would turn 9007199254740993
// into 9007199254740992, and 10.50 into 10.5. Node 20 has no JSON.rawJSON to prevent that.

const stringify = JSON.stringify;
let isSplicing = false;

/** Counts as a number in arithmetic, and prints with the digits that it was reported with. */
class ExactNumber extends Number {
  readonly #raw: RawJson;

  constructor(raw: RawJson) {
    super(raw.text);
    this.#raw = raw;
  }

  override toString(): string {
    return this.#raw.text;
  }

  toJSON(): unknown {
    return isSplicing ? this.#raw.toJSON() : this.valueOf();
  }
}

function stringifyExactly(...parameters: Parameters<typeof stringify>): string {
  isSplicing = true;
  try {
    return withRawJson(() => stringify(...parameters));
  } finally {
    isSplicing = false;
  }
}

/**
 * Calls `use` with a copy of what `parseJson` gave. If that has a number whose digits JavaScript would change,
 * JSON.stringify keeps them for the length of the call. The call is synchronous, so no other code sees the change.
 */
export function withExactNumbers<Value, Result>(parsed: Value, use: (value: Value) => Result): Result {
  let hasExact = false;
  function copy(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(copy);
    if (isObject(value)) return orderedObject(Object.entries(value).map(([key, member]) => [key, copy(member)]));
    if (!(value instanceof RawJson)) return value;
    hasExact = true;
    return new ExactNumber(value);
  }
  const value = copy(parsed) as Value;
  if (!hasExact) return use(value);
  JSON.stringify = stringifyExactly as typeof stringify;
  try {
    return use(value);
  } finally {
    JSON.stringify = stringify;
  }
}
