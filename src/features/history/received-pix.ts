import { unique } from '../../core/collections.js';
import { pageOf, requireCursor } from '../../core/cursor.js';
import { notFound } from '../../core/errors.js';
import { timeOfKey } from '../../core/ids.js';
import { isoTime } from '../../core/time.js';
import type { PixStatus } from '../../core/vocabulary.js';
import type { Services } from '../../delivery/services.js';
import { listPix, type StoredPix } from '../../store/pix.js';
import { findProvider } from '../../store/providers.js';
import { tenantsByKey } from '../../store/tenants.js';

export function shownPix(pix: StoredPix, tenantId: string | undefined) {
  return {
    endToEndId: pix.status === 'invalid' ? pix.id.split(' ')[1] || null : pix.id,
    txid: pix.txid,
    amount: pix.amount,
    status: pix.status,
    reason: pix.reason,
    tenant: tenantId ?? null,
    chargeId: pix.chargeId,
    payerDocument: pix.payerDocument || null,
    refunds: pix.refunds.map(({ id, rtrId, amount, status }) => ({ id, rtrId, amount, status })),
    raw: pix.raw,
    receivedAt: isoTime(timeOfKey(pix.key)),
  };
}

export async function pageOfPix(
  { store: { reader } }: Services,
  provider: string,
  { status, cursor, limit = 100 }: { status?: PixStatus; cursor?: string; limit?: number },
) {
  if (!(await findProvider(reader, provider))) throw notFound('provider');
  const beforeKey = requireCursor(cursor) ?? Number.MAX_SAFE_INTEGER;
  const { rows, nextCursor } = pageOf(await listPix(reader, { provider, status, beforeKey, limit: limit + 1 }), limit);
  const tenants = await tenantsByKey(reader, unique(rows.flatMap(({ tenant }) => tenant ?? [])));
  return { data: rows.map((pix) => shownPix(pix, tenants.find(({ key }) => key === pix.tenant)?.id)), nextCursor };
}
