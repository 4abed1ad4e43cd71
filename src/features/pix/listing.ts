import type { Context } from '../../context.js';
import { unique } from '../../core/collections.js';
import { pageOf, requireCursor } from '../../core/cursor.js';
import { notFound } from '../../core/errors.js';
import type { PixStatus } from '../../core/vocabulary.js';
import { pixView } from '../../publishing/pix-view.js';
import { listPix } from '../../store/pix.js';
import { findProvider } from '../../store/providers.js';
import { tenantsByKey } from '../../store/tenants.js';

export async function pageOfPix(
  { store: { reader } }: Pick<Context, 'store'>,
  provider: string,
  { status, cursor, limit = 100 }: { status?: PixStatus; cursor?: string; limit?: number },
) {
  if (!(await findProvider(reader, provider))) throw notFound('provider');
  const beforeKey = requireCursor(cursor) ?? Number.MAX_SAFE_INTEGER;
  const { rows, nextCursor } = pageOf(await listPix(reader, { provider, status, beforeKey, limit: limit + 1 }), limit);
  const tenants = await tenantsByKey(reader, unique(rows.flatMap(({ tenant }) => tenant ?? [])));
  return { data: rows.map((pix) => pixView(pix, tenants.find(({ key }) => key === pix.tenant)?.id)), nextCursor };
}
