import { Type } from '@sinclair/typebox';
import { Choice, Line, Nullable, Payload, Time, Token, Whole } from '../../core/schema.js';
import { CHECK_CODES, ENDPOINT_MODES, FAILURE_CODES } from '../../core/vocabulary.js';
import { SIGNATURE_SCHEMES } from '../../dialects/dialect.js';
import { SENT_OPTION_SCHEMAS, SHOWN_OPTION_SCHEMAS } from '../../features/endpoints/options/table.js';
import { Brand, Count, Cursor, Deleted, ImportedSecret, StandardWarnings } from './common.js';

const { Optional, String: Text } = Type;

const Status = Choice(['ACTIVE', 'INACTIVE']);
const EventName = Line(128, { examples: ['charge.paid'] });
const settings = {
  url: Text({ 'x-trim': true, examples: ['https://shop.example/hooks'] }),
  events: Type.Array(EventName, { minItems: 1, maxItems: 500, 'x-expected': 'a list of 1 to 500 event names' }),
  description: Optional(Nullable(Line(500, { minLength: 0 }))),
  mode: Optional(Choice(ENDPOINT_MODES, { description: 'Which events it takes. Never changes to or from `test`.' })),
  ...SENT_OPTION_SCHEMAS,
};
const adoptFailing = Optional(
  Type.Boolean({ description: "False leaves other endpoints' FAILED deliveries where they are." }),
);

export const EndpointCreate = Type.Object({ ...settings, adoptFailing }, { title: 'EndpointCreate' });

export const EndpointUpdate = Type.Partial(Type.Object({ ...settings, status: Status, adoptFailing }), {
  title: 'EndpointUpdate',
});

export const EndpointImport = Type.Object(
  {
    ...settings,
    id: Optional(Token(1, 128)),
    secret: Optional(ImportedSecret),
    status: Optional(Status),
    createdAt: Optional(Time()),
  },
  { title: 'EndpointImport' },
);

export const Endpoint = Type.Object(
  {
    id: Text(),
    url: Text({ description: 'A password in it shows as ***. Sending that form back keeps the password.' }),
    events: Type.Array(Text()),
    status: Status,
    description: Nullable(Text()),
    mode: Choice(ENDPOINT_MODES),
    ...SHOWN_OPTION_SCHEMAS,
    secretGraceUntil: Nullable(Time({ description: 'When the previous secret stops signing.' })),
    settling: Type.Boolean({ description: 'Queued deliveries are still following a change.' }),
    warnings: StandardWarnings,
    createdAt: Time(),
    updatedAt: Time(),
  },
  { title: 'Endpoint' },
);

export const CreatedEndpoint = Type.Object(
  { ...Endpoint.properties, secret: Text({ description: 'Shown once.' }) },
  { title: 'CreatedEndpoint' },
);

export const DeletedEndpoint = Type.Object(
  {
    ...Deleted.properties,
    settling: Optional(
      Type.Boolean({ description: 'Present when queued deliveries are left to follow in the background.' }),
    ),
  },
  { title: 'DeletedEndpoint' },
);

export const EndpointQuery = Type.Object({ cursor: Optional(Cursor) });
export const EndpointList = Type.Object(
  {
    data: Type.Array(Endpoint),
    nextCursor: Optional(Text({ description: 'Only when the endpoints did not fit in one page.' })),
    access: Type.Object({ canManage: Type.Boolean() }),
    httpsOnly: Type.Boolean(),
  },
  { title: 'EndpointList' },
);

export const SecretRotation = Type.Object(
  { graceSeconds: Optional(Whole(0, 30 * 86_400, { description: 'Both secrets sign for this long.' })) },
  { title: 'SecretRotation' },
);
export const RotatedSecret = Type.Object({ id: Text(), secret: Text() }, { title: 'RotatedSecret' });

export const TestRequest = Type.Object({ type: Optional(EventName) }, { title: 'TestRequest' });
export const TestResult = Type.Object(
  {
    success: Type.Boolean(),
    statusCode: Nullable(Type.Integer()),
    duration: Count,
    error: Nullable(Text()),
    errorCode: Nullable(Choice(FAILURE_CODES)),
    responseBody: Nullable(Text()),
  },
  { title: 'TestResult' },
);

export const CheckResult = Type.Object(
  {
    passed: Type.Boolean(),
    checks: Type.Array(
      Type.Object({
        code: Choice(CHECK_CODES),
        scheme: Choice(SIGNATURE_SCHEMES),
        name: Text(),
        passed: Type.Boolean(),
        advice: Nullable(Text({ description: 'What to fix. Null when it passed.' })),
        statusCode: Nullable(Type.Integer()),
        errorCode: Nullable(Choice(FAILURE_CODES)),
        inconclusive: Type.Boolean({
          description: 'It failed because the answer was no real rejection, or a good delivery after it failed too.',
        }),
      }),
    ),
  },
  { title: 'CheckResult' },
);

export const CatalogEntry = Type.Object(
  { name: Text(), description: Text(), example: Payload() },
  { title: 'CatalogEntry' },
);

export const Account = Type.Object(
  {
    id: Text(),
    name: Text(),
    brand: Brand,
    deliveriesPaused: Type.Boolean({ description: 'The operator has paused them: they wait, and use no attempts.' }),
    secretGraceUntil: Nullable(Time({ description: "When the account's previous `webhookSecret` stops signing." })),
    access: Type.Object({
      canManage: Type.Boolean(),
      mode: Choice(['live', 'test']),
      expiresAt: Nullable(Time({ description: 'When a portal link ends.' })),
    }),
    httpsOnly: Type.Boolean(),
  },
  { title: 'Account' },
);
