import { type SchemaOptions, type Static, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';
import type { JsonObject, RawJson } from './json.js';

// Building blocks for schemas. `x-expected` words the error, and `x-trim` and `x-case` tell validation.ts how to tidy.

/** Control characters and lone surrogates, which PostgreSQL's text type or a header cannot hold. */
const UNSTORABLE = '\\u0000-\\u001f\\u007f\\ud800-\\udfff';

/** One line that a person typed: outer spaces are ignored. */
export const Line = (maxLength: number, options: SchemaOptions = {}) =>
  Type.String({
    minLength: 1,
    maxLength,
    pattern: `^[^${UNSTORABLE}]*$`,
    'x-trim': true,
    'x-expected': `text of ${options.minLength ?? 1} to ${maxLength} characters, without control characters`,
    ...options,
  });

/** Somebody else's identifier, kept as given. */
export const ForeignId = (options: SchemaOptions = {}) => Line(255, { 'x-trim': false, ...options });

/** An identifier or secret that travels in a header. */
export const Token = (minLength: number, maxLength: number, options: SchemaOptions = {}) =>
  Line(maxLength, {
    minLength,
    pattern: '^[!-~]*$',
    'x-expected': `${minLength} to ${maxLength} ASCII characters, without spaces`,
    ...options,
  });

export const Choice = <const T extends readonly string[]>(values: T, options: SchemaOptions = {}) =>
  Type.Unsafe<T[number]>({ type: 'string', enum: values, 'x-expected': `one of ${values.join(', ')}`, ...options });

export const Whole = (minimum: number, maximum: number, options: SchemaOptions = {}) =>
  Type.Integer({ minimum, maximum, 'x-expected': `a whole number from ${minimum} to ${maximum}`, ...options });

export const Cents = (minimum = 0) =>
  Whole(minimum, Number.MAX_SAFE_INTEGER, {
    description: 'Whole cents.',
    'x-expected': `a whole number of cents, ${minimum} or more (R$ 10,50 is 1050), without quotes or a decimal point`,
  });

export const Time = (options: SchemaOptions = {}) =>
  Type.String({
    format: 'date-time',
    'x-expected': 'an ISO 8601 time with its offset, such as 2026-07-23T11:31:00-03:00',
    ...options,
  });

export const FreeObject = (options: SchemaOptions = {}) =>
  Type.Unsafe<JsonObject>({ type: 'object', additionalProperties: true, 'x-expected': 'a JSON object', ...options });

/** An object that is answered from stored text, so that its numbers keep their digits. */
export const StoredObject = (options: SchemaOptions = {}) =>
  Type.Unsafe<RawJson>({ type: 'object', additionalProperties: true, ...options });

/** An event's body. With `x-or-text`, the OpenAPI document also allows a string where a dialect's bodies are not JSON. */
export const Payload = () => Type.Unsafe<RawJson | string>({ ...StoredObject(), 'x-or-text': true });

export const Nullable = <T extends TSchema>(schema: T): TUnsafe<Static<T> | null> =>
  Type.Unsafe({ ...schema, type: [schema.type, 'null'], ...(schema.enum && { enum: [...schema.enum, null] }) });

export const ListOf = <T extends TSchema>(item: T, title: string) => Type.Object({ data: Type.Array(item) }, { title });
