import { Type } from '@sinclair/typebox';
import { Choice, Line, ListOf, Nullable, StoredObject, Time, Token, Whole } from '../../core/schema.js';
import { UNSENT_CODES } from '../../core/unsent-codes.js';
import { IGNORED_CODES } from '../../core/vocabulary.js';
import { RESOURCE_KINDS } from '../../payments/kinds.js';
import {
  Brand,
  Count,
  Cursor,
  ErrorBody,
  ImportedSecret,
  NextCursor,
  PageSize,
  PublishedEvent,
  StandardWarnings,
} from './common.js';
import { Delivery } from './deliveries.js';
import { Pix } from './pix.js';

const { Optional, String: Text } = Type;

const DeliveriesPaused = Type.Boolean({ description: 'Deliveries wait and use no attempts. Keys and reports work.' });
const TenantStatus = Choice(['ACTIVE', 'SUSPENDED']);
const KeyMode = Choice(['live', 'test']);
const paging = { limit: PageSize(100, 1000), cursor: Optional(Cursor) };

export const TenantCreate = Type.Object(
  {
    id: Optional(Token(1, 128)),
    name: Line(200),
    brand: Optional(Line(64, { 'x-case': 'lower' })),
    webhookSecret: Optional(ImportedSecret),
  },
  { title: 'TenantCreate' },
);
export const TenantUpdate = Type.Object(
  {
    name: Optional(Line(200)),
    status: Optional(TenantStatus),
    deliveriesPaused: Optional(DeliveriesPaused),
    brand: Optional(Line(64, { 'x-case': 'lower', description: 'Fixed at creation: another one is refused.' })),
  },
  { title: 'TenantUpdate' },
);
export const Tenant = Type.Object(
  {
    id: Text(),
    name: Text(),
    brand: Text(),
    status: TenantStatus,
    deliveriesPaused: DeliveriesPaused,
    createdAt: Time(),
  },
  { title: 'Tenant' },
);
export const CreatedTenant = Type.Object(
  {
    ...Tenant.properties,
    keys: Type.Object({ live: Text(), test: Text() }),
    webhookSecret: Text(),
    warnings: StandardWarnings,
  },
  { title: 'CreatedTenant' },
);
export const TenantQuery = Type.Object({
  q: Optional(Line(200, { minLength: 0, description: 'Part of an id or a name, whatever its case and accents.' })),
  ...paging,
});
export const TenantPage = Type.Object({ data: Type.Array(Tenant), nextCursor: NextCursor }, { title: 'TenantPage' });

export const KeyCreate = Type.Object(
  {
    mode: KeyMode,
    canManage: Optional(Type.Boolean({ default: true })),
    key: Optional(Token(16, 512, { description: 'Imports a key that the merchant already has.' })),
  },
  { title: 'KeyCreate' },
);
export const Key = Type.Object(
  {
    id: Text(),
    mode: KeyMode,
    canManage: Type.Boolean(),
    last4: Text(),
    createdAt: Time(),
    revokedAt: Nullable(Time()),
  },
  { title: 'Key' },
);
export const CreatedKey = Type.Object({ ...Key.properties, key: Text() }, { title: 'CreatedKey' });
export const KeyList = ListOf(Key, 'KeyList');
export const KeyParams = Type.Object({ id: Text(), keyId: Text() });

export const EndpointParams = Type.Object({ id: Text(), endpointId: Token(1, 128) });

export const PortalLinkCreate = Type.Object(
  {
    canManage: Optional(
      Type.Boolean({ default: true, description: 'Always false from the roles `support` and `finance`.' }),
    ),
    label: Optional(
      Line(200, { minLength: 0, description: "Whom it is for. The audit trail shows it as the actor's `onBehalfOf`." }),
    ),
    expiresInSeconds: Optional(Whole(1, 30 * 86_400, { default: 3600 })),
  },
  { title: 'PortalLinkCreate' },
);
export const PortalLink = Type.Object(
  { url: Text({ description: '`/portal#token=…`. The token works as a bearer key.' }), expiresAt: Time() },
  { title: 'PortalLink' },
);
export const EndedLinks = Type.Object({ ended: Count }, { title: 'EndedLinks' });

const result = {
  events: Type.Array(PublishedEvent),
  reason: Optional(Text({ description: 'With `ignored`: the rule that sent nothing.' })),
  dropped: Optional(Type.Array(Text(), { description: 'Fields of `data` that were not kept.' })),
  warnings: StandardWarnings,
};
export const ReportResult = Type.Object(
  { outcome: Choice(['published', 'duplicate', 'ignored']), ...result },
  { title: 'ReportResult' },
);
export const Batch = Type.Object(
  { events: Type.Array(Type.Unknown({ description: 'A Report. A bad one is rejected alone.' })) },
  { title: 'Batch' },
);
export const BatchResult = Type.Object(
  {
    results: Type.Array(
      Type.Union([
        ReportResult,
        Type.Object({ outcome: Choice(['rejected']), error: ErrorBody }, { title: 'Rejection' }),
      ]),
    ),
  },
  { title: 'BatchResult' },
);

export const TimelineQuery = Type.Object({ q: Line(2048), cursor: Optional(Cursor) });
export const TimelineEntry = Type.Object(
  {
    tenant: Text(),
    kind: Choice([...RESOURCE_KINDS, 'event'], {
      description: '`event` holds the passed-on events with one `data.id`.',
    }),
    id: Text(),
    test: Type.Boolean(),
    state: StoredObject({ description: 'A Charge, Payout or MedCase, or the latest passed-on `data`.' }),
    pix: Type.Array(Pix),
    events: Type.Array(
      Type.Object({
        id: Text(),
        type: Text(),
        createdAt: Time(),
        deliveries: Type.Array(Delivery),
        moreDeliveries: Type.Boolean({ description: 'Some of its deliveries are on another page.' }),
        reason: Nullable(Text({ description: 'Why it had no delivery.' })),
        reasonCode: Nullable(Choice(UNSENT_CODES)),
      }),
    ),
    refused: Type.Array(Type.Object({ type: Text(), at: Time(), code: Text(), reason: Text() }), {
      description: 'The newest 20 reports about it that got an error.',
    }),
    ignored: Type.Array(Type.Object({ type: Text(), code: Choice(IGNORED_CODES), reason: Text() }), {
      description: 'Reports that sent nothing.',
    }),
  },
  { title: 'TimelineEntry' },
);
export const Timeline = Type.Object({ data: Type.Array(TimelineEntry), nextCursor: NextCursor }, { title: 'Timeline' });

export const SearchResult = Type.Object(
  { ...Timeline.properties, pix: Type.Array(Pix, { description: 'Those that belong to no charge.' }) },
  { title: 'SearchResult' },
);

export const BrandList = Type.Object({ data: Type.Array(Brand), defaultBrand: Text() }, { title: 'BrandList' });
