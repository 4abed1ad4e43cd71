import { type TSchema, Type } from '@sinclair/typebox';
import type { FastifyRequest } from 'fastify';
import type { Limits } from '../config/schema.js';
import { ApiError, fieldError, invalid, messageOf, notFound, pastLimit, tooDeep } from '../core/errors.js';
import { type JsonObject, NestedTooDeep, parseJson } from '../core/json.js';
import { validator } from '../core/validation.js';
import { parseLongBatch } from './long-batch.js';
import { type Call, isOptional, type Route } from './route.js';
import { refusesUnknownFields, unknownFieldCheck } from './unknown-fields.js';

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Every body is JSON, whatever its Content-Type says: `curl -d` calls it a form. */
async function parseBody({ body, rawBody, sizeLimit }: Route, bytes: unknown, limits: Limits): Promise<unknown> {
  if (!body || rawBody) return undefined;
  try {
    const text = utf8.decode(bytes as Buffer | undefined);
    if (text.trim() === '') return undefined;
    const isLongBatch = sizeLimit === 'batchBytes' && text.length > limits.reportBytes;
    return isLongBatch ? await parseLongBatch(text, limits) : parseJson(text);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    if (error instanceof NestedTooDeep) throw tooDeep('body', limits.reportDepth);
    if (error instanceof RangeError) throw pastLimit('body', error.message);
    throw fieldError(400, 'INVALID_JSON', 'body', `is not readable JSON: ${messageOf(error)}`);
  }
}

function bodyCheck({ body: schema, ownCheck, rawBody }: Route): (body: unknown, unknownFields: string[]) => unknown {
  if (!schema || rawBody || ownCheck) return (body) => body;
  const check = validator(schema);
  return (body, unknownFields) => {
    // PHP writes an empty object as [].
    const isEmpty = body === undefined || (Array.isArray(body) && body.length === 0);
    if (body === undefined && !isOptional(schema))
      throw invalid('body', `is required: a JSON object with ${schema.required.join(' and ')}`);
    return check(isEmpty ? {} : body, unknownFields);
  };
}

function queryReader(
  schema: TSchema | undefined,
  lenient: boolean | undefined,
): (query: unknown) => Pick<Call, 'query' | 'warnings'> {
  if (!schema) return () => ({ query: undefined });
  const check = validator(schema, { fromQuery: true });
  return (query) => {
    try {
      return { query: check(query) };
    } catch (error) {
      if (!lenient || !(error instanceof ApiError)) throw error;
      const bad = error.details.fieldErrors ?? {};
      const good = Object.entries(query as JsonObject).filter(([name]) => !Object.hasOwn(bad, name));
      return {
        query: check(Object.fromEntries(good)),
        warnings: Object.entries(bad).map(([name, [reason]]) => `${name} was ignored: it ${reason}`),
      };
    }
  };
}

/** Checks a request against its route's schemas. */
export function inputReader(
  described: Route,
  limits: Limits,
): (request: FastifyRequest) => Promise<Pick<Call, 'params' | 'query' | 'warnings' | 'body'>> {
  // A route that takes no body still reads it, or it would ignore a `dryRun` there.
  const route = refusesUnknownFields(described) ? { ...described, body: described.body ?? Type.Object({}) } : described;
  const checkParams = route.params && validator(route.params);
  const readQuery = queryReader(route.query, route.lenientQuery);
  const checkBody = bodyCheck(route);
  const checkUnknown = unknownFieldCheck(route);
  const isUnknownParameter = (name: string) => !Object.hasOwn(route.query?.properties ?? {}, name);
  return async ({ params, query, body: bytes }) => {
    // PostgreSQL refuses a query whose text holds a NUL, and no stored id has one.
    if (checkParams && Object.values(params as JsonObject).some((value) => String(value).includes('\0')))
      throw notFound('id');
    const unknownFields: string[] = [];
    const checkedParams = checkParams?.(params);
    const body = checkBody(await parseBody(route, bytes, limits), unknownFields);
    const input = { params: checkedParams, body, ...readQuery(query) };
    checkUnknown('body', unknownFields);
    checkUnknown('query', Object.keys(query as JsonObject).filter(isUnknownParameter));
    return input;
  };
}
