import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { pageOf, requireCursor } from '../../core/cursor.js';
import { publicMedCase } from '../../payments/med-case.js';
import { listMedCases } from '../../store/resources.js';
import { keyRangeOf, type Period } from './filter.js';

interface MedCaseQuery extends Period {
  status?: string;
  chargeId?: string;
  limit?: number;
  cursor?: string;
}

export async function pageOfMedCases(
  { store }: Pick<Context, 'store'>,
  caller: Caller,
  { status, chargeId, limit = 25, cursor, ...period }: MedCaseQuery,
) {
  const { fromKey, beforeKey } = keyRangeOf(period);
  const range = { fromKey, beforeKey: Math.min(beforeKey, requireCursor(cursor) ?? beforeKey), limit: limit + 1 };
  const found = await listMedCases(store.reader, {
    tenant: caller.tenant,
    test: caller.onlyTests,
    status,
    chargeId,
    ...range,
  });
  const { rows, nextCursor } = pageOf(found, limit);
  const data = rows.flatMap(({ payment }) => (payment.kind === 'med_case' ? [publicMedCase(payment.state)] : []));
  return { data, hasMore: nextCursor !== null, nextCursor };
}
