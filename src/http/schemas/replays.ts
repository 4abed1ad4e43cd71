import { Type } from '@sinclair/typebox';
import { Choice, Line, ListOf, Nullable, Time } from '../../core/schema.js';
import { Bound, Count } from './common.js';
import { acrossFilters, filters } from './deliveries.js';

const { Optional, String: Text } = Type;

const options = {
  dryRun: Optional(Type.Boolean({ description: 'Only counts what matches, and answers 200.' })),
  idempotencyKey: Optional(Line(255, { description: 'A repeat with it gives the same job.' })),
};

export const ReplayCreate = Type.Object({ ...filters, ...options }, { title: 'ReplayCreate' });
export const OperatorReplayCreate = Type.Object(
  { ...filters, ...acrossFilters, ...options },
  { title: 'OperatorReplayCreate' },
);
export const Recovery = Type.Object(
  {
    since: Time({
      description: 'Events created at or after. A bare date, or a time without an offset, is UTC.',
      'x-utc': true,
    }),
    until: Bound('Events created at or before.'),
    ...options,
  },
  { title: 'Recovery' },
);

const progress = {
  status: Choice(['running', 'done', 'stopped']),
  total: Type.Integer({ minimum: 0, description: 'How many matched at its start.' }),
  replayed: Type.Integer({ minimum: 0, description: 'How many it has queued.' }),
  skipped: Count,
};
export const ReplayJob = Type.Object(
  {
    id: Text(),
    kind: Choice(['replay', 'recover']),
    tenant: Nullable(Text({ description: 'Null when it spans all tenants.' })),
    ...progress,
    createdAt: Time(),
    finishedAt: Nullable(Time()),
  },
  { title: 'ReplayJob' },
);
export const ReplayDryRun = Type.Object({ id: Type.Null(), ...progress }, { title: 'ReplayDryRun' });
export const ReplayJobList = ListOf(ReplayJob, 'ReplayJobList');
