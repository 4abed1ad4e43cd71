import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { pageOf, requireCursor } from '../../core/cursor.js';
import { fillPage, PageBudget } from '../../core/page.js';
import { publicMedCase } from '../../payments/med-case.js';
import { listMedCases, resourcesByKey } from '../../store/resources.js';
import { keyRangeOf, type Period } from './filter.js';

interface MedCaseQuery extends Period {
  status?: string;
  chargeId?: string;
  limit?: number;
  cursor?: string;
}

export async function pageOfMedCases(
  { store, config }: Pick<Context, 'store' | 'config'>,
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
  const budget = new PageBudget(config.limits.pageBytes);
  const { items: data, count } = await fillPage(budget, found.slice(0, limit), async (refs) =>
    // A payment's state is kept for good, so each ref has its row.
    (await resourcesByKey(store.reader, refs)).map(({ payment }) =>
      payment.kind === 'med_case' ? publicMedCase(payment.state) : undefined,
    ),
  );
  const { nextCursor } = pageOf(found, count);
  return { data, hasMore: nextCursor !== null, nextCursor };
}
