import { Type } from '@sinclair/typebox';
import type { Context } from '../../context.js';
import { invalid } from '../../core/errors.js';
import { Choice, ForeignId, Line, Nullable, StoredObject } from '../../core/schema.js';
import { erase } from '../../features/privacy/erasure.js';
import { EXPORT_KINDS, exportPersonalData } from '../../features/privacy/export.js';
import { keyOfTenant } from '../../features/tenants/tenants.js';
import { type Route, route } from '../route.js';
import { Count, Cursor, NextCursor } from '../schemas/common.js';

const { Optional, String: Text } = Type;

const Document = Line(64, { description: 'A CPF or CNPJ, with or without punctuation.' });

const Erasure = Type.Object(
  {
    tenant: Optional(Line(128, { description: 'Required, unless `allTenants` is true.' })),
    allTenants: Optional(Type.Boolean({ description: 'Erase the `document` from every tenant.' })),
    document: Optional(Document),
    resourceIds: Optional(Type.Array(ForeignId(), { minItems: 1, maxItems: 1000 })),
    dryRun: Optional(Type.Boolean({ description: 'Only count.' })),
  },
  { title: 'Erasure' },
);
const ErasureResult = Type.Object(
  {
    resources: Count,
    events: Count,
    pix: Count,
    callbacks: Count,
    cancelledDeliveries: { ...Count, description: 'Always 0: queued deliveries go out scrubbed.' },
    dryRun: Type.Boolean(),
  },
  { title: 'ErasureResult' },
);

const ExportRequest = Type.Object(
  { document: Document, tenant: Optional(Line(128)), cursor: Optional(Cursor) },
  { title: 'ExportRequest' },
);
const ExportItem = Type.Object(
  {
    kind: Choice(EXPORT_KINDS, { description: "An `answer` is a receiver's, which may echo an event." }),
    tenant: Nullable(Text()),
    id: Text(),
    content: StoredObject(),
  },
  { title: 'ExportItem' },
);

export function privacyRoutes(context: Context): Route[] {
  const keyOf = (tenant: string | undefined) => (tenant === undefined ? undefined : keyOfTenant(context, tenant));
  return [
    route({
      id: 'erasePersonalData',
      unknownFields: 'ignore',
      method: 'POST',
      path: '/admin/v1/erasures',
      access: 'admin',
      summary: "Erase a person's data from every copy",
      body: Erasure,
      answer: ErasureResult,
      async handle({ operator, body: { tenant, allTenants = false, ...request } }) {
        if (allTenants === (tenant !== undefined))
          throw invalid('tenant', 'or allTenants: true is required, and not both');
        return erase(context, operator.actor, { ...request, tenant: await keyOf(tenant) });
      },
    }),
    route({
      id: 'exportPersonalData',
      method: 'POST',
      path: '/admin/v1/exports',
      access: 'admin',
      summary: 'Give all that is stored about a person',
      body: ExportRequest,
      answer: Type.Object({ data: Type.Array(ExportItem), nextCursor: NextCursor }, { title: 'ExportPage' }),
      handle: async ({ operator, body }) =>
        exportPersonalData(context, operator.actor, { ...body, tenant: await keyOf(body.tenant) }),
    }),
  ];
}
