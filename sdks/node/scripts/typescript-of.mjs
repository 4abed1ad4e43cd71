// Turns the OpenAPI document into the SDK's types and its table of routes.
// openapi-typescript cannot do this here: it needs the compiler API of TypeScript 5, which TypeScript 7 lacks.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/**
 * @typedef {{ $ref?: string, type?: string | string[], enum?: unknown[], anyOf?: Schema[], items?: Schema,
 *   properties?: Record<string, Schema>, required?: string[], additionalProperties?: Schema | boolean,
 *   format?: string, description?: string }} Schema
 * @typedef {{ content: Record<string, { schema: Schema }> }} Content
 * @typedef {{ name: string, in: string, required: boolean, description?: string, schema: Schema }} Parameter
 * @typedef {{ operationId: string, security: object[], parameters: Parameter[], requestBody?: Content,
 *   responses: Record<string, Content> }} Operation
 * @typedef {{ paths: Record<string, Record<string, Operation>>, components: { schemas: Record<string, Schema> } }} Api
 */

const ROOT = join(import.meta.dirname, '../../..');
const NOTICE = '// Generated from the OpenAPI document by `npm run generate:sdk`. Do not edit.\n\n';
/** They go inside a report's `data`, so no route refers to them. */
const REPORT_DATA = ['ChargeData', 'PayoutData', 'MedCaseData'];

/** @param {string} title */
const nameOf = (title) => (title === 'Error' ? 'ErrorBody' : title);
/** @param {Content} holder */
const schemaOf = ({ content }) => Object.values(content)[0].schema;
/** @param {Schema} schema */
const commentOn = ({ description }) => (description ? `/** ${description.replaceAll('*/', '*\\/')} */\n` : '');
/** @param {string[]} types */
const unionOf = (types) => [...new Set(types)].join(' | ');

/** What is sent may hold a Date, a readonly array or `undefined`. @param {Schema} schema @param {boolean} isSent */
function typeOf(schema, isSent) {
  if (schema.$ref) return nameOf(schema.$ref.split('/').at(-1));
  if (schema.enum) return unionOf(schema.enum.map((value) => JSON.stringify(value)));
  if (schema.anyOf) return unionOf(schema.anyOf.map((choice) => typeOf(choice, isSent)));
  if (Array.isArray(schema.type)) return unionOf(schema.type.map((type) => typeOf({ ...schema, type }, isSent)));
  if (schema.type === 'object') return objectTypeOf(schema, isSent);
  if (schema.type === 'array') return `${isSent ? 'readonly ' : ''}(${typeOf(schema.items, isSent)})[]`;
  if (schema.type === 'string' && schema.format === 'date-time' && isSent) return 'string | Date';
  return schema.type === 'integer' ? 'number' : (schema.type ?? 'unknown');
}

/** @param {Schema} schema @param {boolean} isSent */
function objectTypeOf({ properties = {}, required = [], additionalProperties: rest }, isSent) {
  const fields = Object.entries(properties).map(([name, field]) => {
    const [mark, absent] = required.includes(name) ? ['', ''] : ['?', isSent ? ' | undefined' : ''];
    return `${commentOn(field)}${JSON.stringify(name)}${mark}: ${typeOf(field, isSent)}${absent};\n`;
  });
  if (fields.length > 0) return `{\n${fields.join('')}}`;
  return `Record<string, ${typeof rest === 'object' ? typeOf(rest, isSent) : 'unknown'}>`;
}

/** @param {Operation} operation */
function queryOf({ operationId, parameters }) {
  const fields = parameters.filter((parameter) => parameter.in === 'query');
  if (fields.length === 0) return undefined;
  const schema = {
    type: 'object',
    properties: Object.fromEntries(fields.map(({ name, schema, description }) => [name, { ...schema, description }])),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
  return { name: `${operationId[0].toUpperCase()}${operationId.slice(1)}Query`, schema };
}

/** The routes that take a key, less the one that is for Prometheus. @param {Api} api */
export function operationsOf({ paths }) {
  return Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    )
    .filter(({ security, path }) => security.length > 0 && path !== '/metrics');
}

/** @param {Api} api */
function typesFile(api) {
  const operations = operationsOf(api);
  const queries = operations.flatMap((operation) => queryOf(operation) ?? []);
  const bodies = operations.flatMap(({ requestBody }) => (requestBody ? typeOf(schemaOf(requestBody), true) : []));
  const sent = new Set([...bodies, ...queries.map(({ name }) => name), ...REPORT_DATA]);
  return Object.entries(api.components.schemas)
    .map(([title, schema]) => ({ name: nameOf(title), schema }))
    .concat(queries)
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .map(({ name, schema }) => `${commentOn(schema)}export type ${name} = ${typeOf(schema, sent.has(name))};\n`)
    .join('\n');
}

/** @param {Api} api */
function routesFile(api) {
  const operations = operationsOf(api);
  /** @param {Content} holder */
  const refer = (holder) => typeOf(schemaOf(holder), false).replace(/\b[A-Z]\w+/g, 'api.$&');
  const shapes = operations.map((operation) => {
    const { operationId, parameters, requestBody, responses } = operation;
    const ids = parameters.filter((parameter) => parameter.in === 'path').map(({ name }) => `${name}: string`);
    const query = queryOf(operation);
    const takes = [...ids, query && `query: api.${query.name}`, requestBody && `body: ${refer(requestBody)}`];
    const gives = Object.entries(responses).flatMap(([status, answer]) => (status === 'default' ? [] : refer(answer)));
    const fields = takes.filter(Boolean).join('; ');
    return `${operationId}: { takes: ${fields ? `{ ${fields} }` : 'object'}; gives: ${unionOf(gives)} };\n`;
  });
  const routes = operations.map(({ operationId, method, path }) => `${operationId}: ['${method}', '${path}'],\n`);
  return `import type * as api from './types.generated.js';

    export interface Operations {\n${shapes.join('')}}

    export const ROUTES: Record<keyof Operations, [method: string, path: string]> = {\n${routes.join('')}};`;
}

/** The text of each generated file, by its path. @param {Api} api @returns {[path: string, text: string][]} */
export function typescriptOf(api) {
  return Object.entries({ types: typesFile(api), routes: routesFile(api) }).map(([name, text]) => {
    const path = join(ROOT, `sdks/node/src/${name}.generated.ts`);
    const format = [join(ROOT, 'node_modules/@biomejs/biome/bin/biome'), 'format', `--stdin-file-path=${path}`];
    return [path, execFileSync(process.execPath, format, { cwd: ROOT, input: NOTICE + text, encoding: 'utf8' })];
  });
}
