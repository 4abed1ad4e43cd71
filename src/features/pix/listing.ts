import type { Context } from '../../context.js';
import { unique } from '../../core/collections.js';
import { unknownCursor } from '../../core/cursor.js';
import { invalid, notFound } from '../../core/errors.js';
import { fillPage, PageBudget } from '../../core/page.js';
import type { PixStatus } from '../../core/vocabulary.js';
import { bareDocument } from '../../payments/documents.js';
import { type PixView, pixView } from '../../publishing/pix-view.js';
import type { Reader } from '../../store/driver.js';
import { findPix, type StoredPix } from '../../store/pix.js';
import { listPix, type PaidPeriod, type PixFilter, type PixPosition } from '../../store/pix-listing.js';
import { findProvider } from '../../store/providers.js';
import { tenantsByKey } from '../../store/tenants.js';

type Parts = Pick<Context, 'store' | 'tenantCache' | 'config'>;

export interface PixQuery {
  open?: 'true' | 'false';
  status?: PixStatus;
  provider?: string;
  tenant?: string;
  since?: string;
  until?: string;
  q?: string;
  cursor?: string;
  limit?: number;
}

/** Writing a chunk holds the thread, so it must take no more than a few milliseconds. */
const CSV_CHUNK = 100;

const encodePosition = (position: PixPosition): string => Buffer.from(position.join(' ')).toString('base64url');

function decodePosition(cursor: string | undefined): PixPosition | undefined {
  if (!cursor) return undefined;
  const [, order, id] = /^(-?\d{1,16}) ([ -~]+)$/.exec(Buffer.from(cursor, 'base64url').toString()) ?? [];
  if (!id) throw unknownCursor();
  return [Number(order), id];
}

export function periodOf({ since, until }: Pick<PixQuery, 'since' | 'until'>): PaidPeriod {
  const [from, to] = [since, until].map((time) => (time ? Date.parse(time) : undefined));
  if ((from ?? -Infinity) > (to ?? Infinity)) throw invalid('until', 'must not be before since');
  return { since: from, until: to };
}

/** A mistyped tenant or provider is refused, since an empty list would read as "nothing is open". */
async function filterOf({ store, tenantCache }: Parts, query: PixQuery): Promise<PixFilter> {
  const { open, status, provider, q } = query;
  if (provider && !(await findProvider(store.quickReader, provider))) throw notFound('provider');
  const tenant = query.tenant ? await tenantCache.keyOf(query.tenant) : undefined;
  if (query.tenant && tenant === undefined) throw notFound('tenant');
  // An erased document is empty, and must match no search.
  const search = q ? { text: q, document: bareDocument(q) || q } : undefined;
  return { open: open && open === 'true', status, provider, tenant, search, ...periodOf(query) };
}

/** The public id of each row's tenant, by its key. */
export async function tenantIdsOf(reader: Reader, rows: { tenant: number | null }[]) {
  const tenants = await tenantsByKey(reader, unique(rows.flatMap(({ tenant }) => tenant ?? [])));
  return new Map<number | null, string>(tenants.map(({ key, id }) => [key, id]));
}

export async function pixViews(reader: Reader, allPix: StoredPix[]): Promise<PixView[]> {
  const ids = await tenantIdsOf(reader, allPix);
  return allPix.map((pix) => pixView(pix, ids.get(pix.tenant)));
}

export async function readPix({ store }: Pick<Context, 'store'>, name: string): Promise<PixView> {
  const pix = await findPix(store.quickReader, name);
  const [view] = await pixViews(store.quickReader, pix ? [pix] : []);
  if (!view) throw notFound('Pix');
  return view;
}

export async function pageOfPix(
  context: Parts,
  query: PixQuery,
): Promise<{ data: PixView[]; nextCursor: string | null }> {
  const { reader } = context.store;
  const { cursor, limit = 100 } = query;
  const found = await listPix(reader, await filterOf(context, query), decodePosition(cursor), limit + 1);
  const views = await pixViews(
    reader,
    found.slice(0, limit).map(({ pix }) => pix),
  );
  const { items, count } = await fillPage(new PageBudget(context.config.limits.pageBytes), views, (some) => some);
  const last = count < found.length ? found[count - 1] : undefined;
  return { data: items, nextCursor: last ? encodePosition(last.position) : null };
}

/** All Pix that match, a few at a time. Each read is short and by itself, so a slow client holds nothing up. */
export async function allPix(context: Parts, query: PixQuery): Promise<AsyncIterable<PixView[]>> {
  const { reader } = context.store;
  const filter = await filterOf(context, query);
  return (async function* () {
    let before: PixPosition | undefined;
    do {
      const found = await listPix(reader, filter, before, CSV_CHUNK);
      yield await pixViews(
        reader,
        found.map(({ pix }) => pix),
      );
      before = found[CSV_CHUNK - 1]?.position;
    } while (before);
  })();
}
