import { Type } from '@sinclair/typebox';
import { ACTOR_KINDS, STAFF_ROLES } from '../../core/actor.js';
import { AUDIT_ACTIONS, type AuditChanges } from '../../core/audit.js';
import { Choice, Line, ListOf, Nullable, Time } from '../../core/schema.js';
import { Bound, Cursor, NextCursor, PageSize } from './common.js';

const { Optional, String: Text } = Type;

const Role = Choice(STAFF_ROLES);

export const StaffKeyCreate = Type.Object(
  {
    name: Line(200, { description: 'Who or what holds it. The audit trail shows this.' }),
    role: Role,
    expiresAt: Optional(Time()),
  },
  { title: 'StaffKeyCreate' },
);
export const StaffKey = Type.Object(
  {
    id: Text(),
    name: Text(),
    role: Role,
    last4: Text(),
    createdAt: Time(),
    expiresAt: Nullable(Time()),
    lastUsedAt: Nullable(Time({ description: 'Up to a minute behind.' })),
    revokedAt: Nullable(Time()),
  },
  { title: 'StaffKey' },
);
export const CreatedStaffKey = Type.Object(
  { ...StaffKey.properties, key: Text({ description: 'Shown once.' }) },
  { title: 'CreatedStaffKey' },
);
export const StaffKeyList = ListOf(StaffKey, 'StaffKeyList');
export const Me = Type.Object({ name: Text(), role: Role }, { title: 'Me' });

export const AuditQuery = Type.Object({
  action: Optional(Choice(AUDIT_ACTIONS)),
  actor: Optional(Line(200, { description: "An actor's `id`, `name` or `onBehalfOf`." })),
  since: Bound('At or after.'),
  until: Bound('At or before.'),
  limit: PageSize(50, 100),
  cursor: Optional(Cursor),
});
export const OperatorAuditQuery = Type.Object({ tenant: Optional(Line(128)), ...AuditQuery.properties });

export const AuditEntry = Type.Object(
  {
    id: Text(),
    at: Time(),
    actor: Type.Object({
      kind: Choice(ACTOR_KINDS),
      id: Text(),
      name: Text(),
      onBehalfOf: Optional(Text({ description: "A portal link's `label`, or the header X-Arauto-Actor." })),
    }),
    action: Choice(AUDIT_ACTIONS),
    tenant: Nullable(Text()),
    target: Nullable(Text({ description: 'The id of what was changed.' })),
    changes: Type.Unsafe<AuditChanges>({
      type: 'object',
      additionalProperties: Type.Object({ old: Type.Unknown(), new: Type.Unknown() }),
      description: 'Each field that changed. A secret shows as ***.',
    }),
  },
  { title: 'AuditEntry' },
);
export const AuditPage = Type.Object({ data: Type.Array(AuditEntry), nextCursor: NextCursor }, { title: 'AuditPage' });
