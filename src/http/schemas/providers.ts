import { Type } from '@sinclair/typebox';
import { Choice, Line, ListOf, Nullable, Time, Whole } from '../../core/schema.js';
import { CALLBACK_STATUSES, UNREAD_CODES } from '../../providers/adapter.js';
import { PROVIDER_KINDS } from '../../providers/adapters.js';
import { Count, Cursor, NextCursor, PageSize } from './common.js';

const { Optional, String: Text } = Type;

const SecretText = { type: 'string', minLength: 1, maxLength: 4096 };

const SETTINGS = {
  kind: Optional(Choice(PROVIDER_KINDS, { description: 'The format of its callbacks. `pix` by default.' })),
  secret: Optional(
    Type.Unsafe<string | string[] | null>({
      ...SecretText,
      type: ['string', 'array', 'null'],
      items: SecretText,
      minItems: 1,
      maxItems: 5,
      description:
        "By `kind`: the provider's public key as PEM, its token, or `user:password`. A list during a rotation, and null for none.",
      'x-expected': 'text of up to 4096 characters, a list of 1 to 5 such texts, or null',
    }),
  ),
  pixKeys: Optional(
    Type.Array(Line(255), { maxItems: 1000, description: 'If it lists any, a Pix to another key is held.' }),
  ),
};

export const ProviderCreate = Type.Object({ name: Line(200), ...SETTINGS }, { title: 'ProviderCreate' });
export const ProviderUpdate = Type.Object({ name: Optional(Line(200)), ...SETTINGS }, { title: 'ProviderUpdate' });
export const UrlRotation = Type.Object(
  { graceSeconds: Optional(Whole(0, 30 * 86_400, { description: 'How long the old URL goes on working.' })) },
  { title: 'UrlRotation' },
);

export const Provider = Type.Object(
  {
    id: Text(),
    name: Text(),
    kind: Choice(PROVIDER_KINDS),
    pixKeys: Type.Array(Text()),
    hasSecret: Type.Boolean(),
    createdAt: Time(),
    lastCallbackAt: Nullable(Time({ description: 'Of its last authentic callback, to within a second.' })),
    rejectedCallbacks: Count,
  },
  { title: 'Provider' },
);
export const CreatedProvider = Type.Object(
  { ...Provider.properties, url: Text({ description: 'Holds a secret token, and is shown once.' }) },
  { title: 'CreatedProvider' },
);
export const ProviderList = ListOf(Provider, 'ProviderList');

export const Callback = Type.Object(
  {
    id: Text(),
    provider: Text(),
    status: Choice(CALLBACK_STATUSES),
    reasonCode: Nullable(Choice(UNREAD_CODES)),
    reason: Nullable(Text({ description: 'Why it is unread.' })),
    body: Nullable(Text({ description: 'As it came, unless an erasure has since taken personal data out of it.' })),
    bodyEncoding: Choice(['utf8', 'base64']),
    erased: Type.Boolean(),
    receivedAt: Time(),
    resolution: Nullable(Type.Object({ action: Choice(['dismiss']), note: Text(), by: Text(), at: Time() })),
  },
  { title: 'Callback' },
);
export const CallbackQuery = Type.Object({
  status: Optional(Choice(CALLBACK_STATUSES)),
  provider: Optional(Line(64)),
  limit: PageSize(100, 100),
  cursor: Optional(Cursor),
});
export const CallbackPage = Type.Object(
  { data: Type.Array(Callback), nextCursor: NextCursor },
  { title: 'CallbackPage' },
);
export const CallbackDismissal = Type.Object(
  {
    note: Text({
      pattern: '^[^\\u0000\\ud800-\\udfff]+$',
      maxLength: 1000,
      'x-trim': true,
      'x-expected': 'text of 1 to 1000 characters',
    }),
  },
  { title: 'CallbackDismissal' },
);
