import { type TSchema, Type } from '@sinclair/typebox';
import type { Config } from '../config/config.js';
import { isAllowed, STAFF_ROLES } from '../core/actor.js';
import { VERSION } from '../core/installation.js';
import { isObject, type JsonObject } from '../core/json.js';
import { isJsonBody } from '../dialects/brand.js';
import { ChargeData, MedCaseData, PayoutData } from '../payments/schemas.js';
import { takesIdempotencyKey } from './idempotency.js';
import { isOptional, type Route } from './route.js';
import { ErrorBody } from './schemas/common.js';
import { PAYLOAD_SCHEMAS } from './schemas/webhooks.js';

/** The order of the document's sections. The merchant's routes come first. */
const TAG_ORDER = [
  'Endpoints',
  'Deliveries',
  'Account',
  'Payments',
  'Sandbox',
  'Reports',
  'Tenants',
  'Staff',
  'Pix providers',
  'Operation',
] as const;
const TAGS: [pattern: RegExp, tag: (typeof TAG_ORDER)[number]][] = [
  [/^\/v1\/webhooks\/endpoints/, 'Endpoints'],
  [/^\/v1\/webhooks\/inbound|providers/, 'Pix providers'],
  [/^\/admin\/v1\/(keys|me|audit)/, 'Staff'],
  [/rotate-secret|event-catalog|account|audit/, 'Account'],
  [/^\/v1\/webhooks/, 'Deliveries'],
  [/^\/v1\/sandbox/, 'Sandbox'],
  [/^\/v1/, 'Payments'],
  [/^\/admin\/v1\/events/, 'Reports'],
  [/^\/admin\/v1\/tenants/, 'Tenants'],
  [/./, 'Operation'],
];

const SECURITY_SCHEMES = {
  merchantKey: {
    type: 'http',
    scheme: 'bearer',
    description: "A tenant's key or portal token, or an operator key with X-Arauto-Tenant.",
  },
  merchantKeyHeader: { type: 'apiKey', in: 'header', name: 'apikey' },
  adminKey: {
    type: 'http',
    scheme: 'bearer',
    description: 'ARAUTO_ADMIN_KEY or a staff key. X-Arauto-Actor may name the person behind a call.',
  },
};

const templated = (path: string): string => path.replace(/:(\w+)/g, '{$1}');

const header = (name: string, description: string, values?: string[]) => ({
  name,
  in: 'header',
  description,
  schema: { type: 'string', enum: values },
});
const ACTING_HEADERS = {
  tenant: header('X-Arauto-Tenant', 'With the admin key: the tenant to act for.'),
  mode: header('X-Arauto-Mode', '`test` narrows the call as a test key would.', ['live', 'test']),
  canManage: header('X-Arauto-Can-Manage', '`false` narrows the call as a read-only key would.', ['true', 'false']),
};
const IDEMPOTENCY_KEY = header(
  'Idempotency-Key',
  'For 24 hours, a repeat with this key changes nothing and gets the first answer.',
);

/** Moves each titled schema to the components, and leaves out the keywords that only our validation reads. */
class Components {
  readonly schemas: JsonObject = {};

  constructor(private readonly hasTextBodies: boolean) {}

  use(schema: unknown): unknown {
    if (Array.isArray(schema)) return schema.map((item) => this.use(item));
    if (!isObject(schema)) return schema;
    const kept = Object.entries(schema).filter(([keyword]) => !keyword.startsWith('x-'));
    const plain = Object.fromEntries(kept.map(([keyword, value]) => [keyword, this.use(value)]));
    if (schema['x-or-text'] && this.hasTextBodies) plain.type = [plain.type, 'string'];
    // Many regex engines refuse a range of surrogates, or take it to forbid every emoji.
    if (typeof plain.pattern === 'string') plain.pattern = plain.pattern.replace('\\ud800-\\udfff', '');
    if (typeof schema.title !== 'string') return plain;
    this.schemas[schema.title] = plain;
    return { $ref: `#/components/schemas/${schema.title}` };
  }

  content(schema: TSchema, type = 'application/json', example?: unknown) {
    return { content: { [type]: { schema: this.use(schema), example } } };
  }

  parameters(place: 'path' | 'query', schema: TSchema | undefined): object[] {
    return Object.entries<TSchema>(schema?.properties ?? {}).map(([name, { description, ...field }]) => ({
      name,
      in: place,
      required: Boolean(schema?.required?.includes(name)),
      description,
      schema: this.use(field),
    }));
  }
}

function descriptionOf({ access, roles, operatorTenantRoles, aliases }: Route): string | undefined {
  const named = (allowed: Route['roles']) => STAFF_ROLES.filter((role) => isAllowed(role, allowed)).join(', ');
  const sentences = [
    aliases && `Also at ${aliases.map(templated).join(', ')}.`,
    access !== 'open' && `Staff roles: ${named(roles)}.`,
    operatorTenantRoles && `For the operator tenant: ${named([...(roles ?? []), ...operatorTenantRoles])}.`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function operationOf(route: Route, components: Components): object {
  const { access, body, status = 200, repeatAnswer } = route;
  const isMerchants = access !== 'open' && access !== 'admin';
  const acting = isMerchants
    ? Object.keys(ACTING_HEADERS).map((name) => ({ $ref: `#/components/parameters/${name}` }))
    : [];
  const { content } = components.content(route.answer, route.contentType?.split(';')[0]);
  const file = route.download && components.content(Type.String(), route.download).content;
  return {
    operationId: route.id,
    summary: route.summary,
    description: descriptionOf(route),
    tags: [TAGS.find(([pattern]) => pattern.test(route.path))?.[1]],
    security: isMerchants
      ? [{ merchantKey: [] }, { merchantKeyHeader: [] }]
      : access === 'admin'
        ? [{ adminKey: [] }]
        : [],
    parameters: [
      ...components.parameters('path', route.params),
      ...components.parameters('query', route.query),
      ...acting,
      ...(takesIdempotencyKey(route) ? [{ $ref: '#/components/parameters/idempotencyKey' }] : []),
    ],
    requestBody: body && { required: !isOptional(body), ...components.content(body) },
    responses: {
      [status]: { description: 'Done.', content: { ...content, ...file } },
      ...(repeatAnswer && {
        200: {
          description: 'Nothing was created: it already existed, or this was a dry run.',
          ...components.content(repeatAnswer),
        },
      }),
      default: { description: 'An error. A 429 or 503 has Retry-After.', ...components.content(ErrorBody) },
    },
  };
}

function webhooksOf({ brands, operatorBrand }: Config, components: Components): JsonObject {
  const webhooks: JsonObject = {};
  for (const brand of [...brands.values(), operatorBrand]) {
    const { dialect, customTypes } = brand;
    const schemaOf = PAYLOAD_SCHEMAS[dialect.name];
    const family = brand === operatorBrand ? 'alert' : schemaOf ? dialect.name : brand.id;
    for (const { name, description, body, contentType, retired } of brand.catalog.values()) {
      const isJson = isJsonBody(body);
      const schema =
        schemaOf?.(dialect.schemeOf(name), customTypes.has(name)) ?? (isJson ? Type.Object({}) : Type.String());
      const requestBody = {
        required: true,
        ...components.content(schema, contentType, isJson ? JSON.parse(body) : body),
      };
      const responses = { '2XX': { description: 'Delivered. Anything else is retried.' } };
      webhooks[`${family}:${name}`] ??= {
        post: { summary: description, tags: [`Webhooks: ${family}`], deprecated: retired, requestBody, responses },
      };
    }
  }
  return webhooks;
}

export function openApiDocument(config: Config, routes: Route[]): JsonObject {
  const components = new Components(
    [...config.brands.values()].some(({ catalog }) => [...catalog.values()].some(({ body }) => !isJsonBody(body))),
  );
  const paths: Record<string, JsonObject> = {};
  for (const route of routes) {
    const path = templated(route.path);
    paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route, components) };
  }
  components.use([ChargeData, PayoutData, MedCaseData]);
  return {
    openapi: '3.1.0',
    info: {
      title: 'Arauto',
      version: VERSION,
      description: 'Webhooks for payment gateways. /v1 is for merchants, /admin/v1 for the operator.',
    },
    tags: TAG_ORDER.map((name) => ({ name })),
    paths,
    webhooks: webhooksOf(config, components),
    components: {
      schemas: components.schemas,
      parameters: { ...ACTING_HEADERS, idempotencyKey: IDEMPOTENCY_KEY },
      securitySchemes: SECURITY_SCHEMES,
    },
  };
}
