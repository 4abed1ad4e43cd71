import type { Static, TSchema } from '@sinclair/typebox';
import { Ajv, type ErrorObject } from 'ajv';
import { ApiError, type FieldErrors } from './errors.js';
import { isObject, type JsonObject, RawJson } from './json.js';
import { isoTime, parseTime } from './time.js';

const MAX_ERRORS_NAMED = 20;

const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  strict: false,
  formats: { 'date-time': (text: string) => parseTime(text) !== undefined },
});

type Tidy = (value: unknown, dropped: string[]) => unknown;

const hasType = (schema: TSchema, type: string): boolean => [schema.type].flat().includes(type);

/** Ajv would take a number that kept its digits for an object. */
const notAnObject = (value: unknown): unknown => (value instanceof RawJson ? Number(value.text) : value);

function textTidier(schema: TSchema): (text: string) => string {
  if (schema.enum) {
    const choices = new Map<string, string>(
      schema.enum.map((choice: string) => [String(choice).toLowerCase(), choice]),
    );
    return (text) => choices.get(text.trim().toLowerCase()) ?? text;
  }
  if (schema.format === 'date-time') {
    return (text) => {
      const ms = parseTime(text, schema['x-utc']);
      return ms === undefined ? text : isoTime(ms);
    };
  }
  if (schema['x-case'] === 'lower') return (text) => text.trim().toLowerCase();
  if (schema['x-case'] === 'upper') return (text) => text.trim().toUpperCase();
  return schema['x-trim'] ? (text) => text.trim() : (text) => text;
}

function objectTidier(schema: TSchema, path: string, fromQuery: boolean): Tidy {
  const fields = new Map(
    Object.entries<TSchema>(schema.properties).map(([name, field]) => [
      name,
      { tidy: tidier(field, `${path}${name}.`, fromQuery), nullable: hasType(field, 'null') },
    ]),
  );
  return (value, dropped) => {
    if (!isObject(value)) return notAnObject(value);
    const kept: JsonObject = {};
    for (const name of Object.keys(value)) {
      const field = fields.get(name);
      const member = value[name];
      if (!field && schema.additionalProperties === false) Object.defineProperty(kept, name, { enumerable: true });
      else if (!field) dropped.push(path + name);
      else if (member === null ? field.nullable : !(fromQuery && member === ''))
        kept[name] = field.tidy(member, dropped);
    }
    return kept;
  };
}

/** Makes input as people type it (case, spaces, offsets, null for "none") clean, and drops the fields not listed. */
function tidier(schema: TSchema, path: string, fromQuery: boolean): Tidy {
  if (schema.properties) return objectTidier(schema, path, fromQuery);
  if (hasType(schema, 'array')) {
    const tidyItem = tidier(schema.items, path, fromQuery);
    // One item too many is enough to refuse a list, and Ajv would make an error for each of a million bad ones.
    const maxRead = (schema.maxItems ?? Infinity) + 1;
    return (value, dropped) =>
      Array.isArray(value) ? value.slice(0, maxRead).map((item) => tidyItem(item, dropped)) : value;
  }
  if (hasType(schema, 'string')) {
    const tidyText = textTidier(schema);
    return (value) => (typeof value === 'string' ? tidyText(value) : value);
  }
  if (hasType(schema, 'integer')) {
    return (value) => {
      const number = fromQuery && typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
      return schema['x-clamp'] && typeof number === 'number' ? Math.min(number, schema.maximum) : number;
    };
  }
  if (!hasType(schema, 'object')) return (value) => value;
  const tidyMember = schema.additionalProperties?.type && tidier(schema.additionalProperties, path, fromQuery);
  return (value, dropped) => {
    if (schema['x-empty-list'] && Array.isArray(value) && value.length === 0) return {};
    if (!tidyMember || !isObject(value)) return notAnObject(value);
    return Object.fromEntries(Object.entries(value).map(([name, member]) => [name, tidyMember(member, dropped)]));
  };
}

function explain(error: ErrorObject, prefix: string): [field: string, reason: string] {
  const path = [
    prefix,
    ...error.instancePath.split('/'),
    error.params.missingProperty,
    error.params.additionalProperty,
  ];
  const field = path.filter(Boolean).join('.').slice(0, 200) || 'body';
  if (error.keyword === 'required') return [field, 'is required'];
  if (error.keyword === 'additionalProperties') {
    return [field, `is not a known field; the fields are ${Object.keys(error.parentSchema?.properties).join(', ')}`];
  }
  const expected = error.parentSchema?.['x-expected'];
  return [field, expected ? `must be ${expected}` : (error.message ?? 'is not valid')];
}

function refusal(errors: ErrorObject[], prefix: string): ApiError {
  const reasons = new Map(errors.slice(0, MAX_ERRORS_NAMED).map((error) => explain(error, prefix)));
  const fieldErrors: FieldErrors = Object.fromEntries([...reasons].map(([field, reason]) => [field, [reason]]));
  const message = [...reasons].map(([field, reason]) => `${field} ${reason}`).join('; ');
  return new ApiError(400, 'VALIDATION_ERROR', message, { fieldErrors });
}

/** Gives a clean copy of the value, or throws a 400 that names each bad field. Unknown fields go to `dropped`. */
export type Validator<T> = (value: unknown, dropped?: string[]) => T;

export function validator<T extends TSchema>(schema: T, { prefix = '', fromQuery = false } = {}): Validator<Static<T>> {
  const tidy = tidier(schema, '', fromQuery);
  let check: ReturnType<typeof ajv.compile> | undefined;
  return (value, dropped = []) => {
    // Compiled on first use: most servers never call most routes.
    check ??= ajv.compile(schema);
    const clean = tidy(value, dropped);
    if (!check(clean)) throw refusal(check.errors ?? [], prefix);
    return clean as Static<T>;
  };
}
