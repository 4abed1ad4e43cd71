import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { present } from '../../core/collections.js';
import { pageOf } from '../../core/cursor.js';
import { notFound, pastLimit } from '../../core/errors.js';
import { keyOfDeliveryId, timeOfKey } from '../../core/ids.js';
import { fillPage, PageBudget } from '../../core/page.js';
import { isoTime, isoTimeOrNull } from '../../core/time.js';
import { isExhausted } from '../../delivery/transitions.js';
import { type Brand, bodyOfAttempt, maxAttempts, payloadOf } from '../../dialects/brand.js';
import { withoutPassword } from '../../outbound/target.js';
import { type Payment, summaryOf } from '../../payments/kinds.js';
import { type AttemptRow, attemptsOf } from '../../store/attempts.js';
import { publicStatus } from '../../store/deliveries.js';
import { type ListedDelivery, listedDeliveries } from '../../store/delivery-listing.js';
import type { Reader } from '../../store/driver.js';
import { bodyUnderName } from '../../store/events.js';
import { eachRowOnce, nameOfRow, type RowRef, resourcesByKey } from '../../store/resources.js';
import { type AcrossFilter, newestOfAllTenants } from './across-tenants.js';
import { type AskedFilter, matchingDeliveries, resolveFilter, visibleLanes } from './filter.js';

function deliveryView(brand: Brand, delivery: ListedDelivery, payment: Payment | undefined) {
  const status = publicStatus(delivery);
  return {
    id: delivery.id,
    eventId: delivery.eventId,
    eventType: delivery.name,
    endpointId: delivery.endpointId,
    url: delivery.endpointUrl ?? withoutPassword(delivery.url ?? ''),
    resourceId: payment?.state.id ?? null,
    externalId: (payment && summaryOf(payment).externalId) ?? null,
    test: delivery.test,
    status,
    attempts: delivery.attempts,
    maxAttempts: maxAttempts(brand),
    lastStatusCode: delivery.statusCode,
    lastError: delivery.error,
    lastErrorCode: delivery.errorCode,
    nextRetryAt: status === 'FAILED' ? isoTimeOrNull(delivery.dueAt) : null,
    deliveredAt: status === 'DELIVERED' ? isoTimeOrNull(delivery.finishedAt) : null,
    exhausted: isExhausted(delivery),
    cancelReason: delivery.cancelReason,
    supersededById: delivery.supersededBy,
    createdAt: isoTime(timeOfKey(delivery.key)),
    payload: payloadOf(bodyOfAttempt(brand, bodyUnderName(delivery), Math.max(1, delivery.attempts))),
  };
}

export type DeliveryView = ReturnType<typeof deliveryView>;
export type BrandOf = (tenant: number) => Brand;

/** Reads the deliveries' payments, and gives a function that looks up one delivery's. */
async function paymentsOf(reader: Reader, deliveries: ListedDelivery[]) {
  const refs = deliveries.flatMap(({ tenant, resource: key }) => (key === null ? [] : { tenant, key }));
  const found = new Map((await resourcesByKey(reader, eachRowOnce(refs))).map((each) => [nameOfRow(each), each]));
  return ({ tenant, resource: key }: ListedDelivery): Payment | undefined =>
    key === null ? undefined : found.get(nameOfRow({ tenant, key }))?.payment;
}

/** One view for each ref, or nothing for a delivery that retention has just deleted. */
export async function deliveryViews(reader: Reader, brandOf: BrandOf, refs: RowRef[]) {
  const deliveries = await listedDeliveries(reader, refs);
  const paymentOf = await paymentsOf(reader, deliveries);
  return refs.map(({ tenant, key }) => {
    const delivery = deliveries.find((each) => each.key === key && each.tenant === tenant);
    return delivery && deliveryView(brandOf(tenant), delivery, paymentOf(delivery));
  });
}

const viewsThatFit = ({ store, config }: Pick<Context, 'store' | 'config'>, brand: Brand, refs: RowRef[]) =>
  fillPage(new PageBudget(config.limits.pageBytes), refs, (step) => deliveryViews(store.reader, () => brand, step));

export async function visibleDelivery(reader: Reader, caller: Caller, typed: string): Promise<ListedDelivery> {
  const id = typed.toLowerCase();
  const key = keyOfDeliveryId(id);
  const [delivery] = key === undefined ? [] : await listedDeliveries(reader, [{ tenant: caller.tenant, key }]);
  if (delivery?.id !== id || (await visibleLanes(reader, caller))?.includes(delivery.lane) === false)
    throw notFound('delivery');
  return delivery;
}

interface OffsetPage {
  limit?: number;
  offset?: number;
}

/** `find` gives the first deliveries that match, and `viewsOf` shows some of them. */
async function offsetPage<View>(
  { config }: Pick<Context, 'config'>,
  { limit = 25, offset = 0 }: OffsetPage,
  find: (count: number) => Promise<RowRef[]>,
  viewsOf: (refs: RowRef[]) => Promise<(View | undefined)[]>,
) {
  if (offset > config.limits.offset)
    throw pastLimit(
      'offset',
      `is past the limit of ${config.limits.offset}: narrow with until, or page with GET /v1/webhooks/events`,
    );
  const refs = await find(offset + limit + 1);
  const { items, count } = await fillPage(
    new PageBudget(config.limits.pageBytes),
    refs.slice(offset, offset + limit),
    viewsOf,
  );
  const hasMore = refs.length > offset + count;
  // A page that ends early gives its real size as `limit`, so that a client that adds it to `offset` skips nothing.
  return { data: items, limit: hasMore ? count : limit, offset, hasMore, nextOffset: hasMore ? offset + count : null };
}

export async function pageByOffset(context: Context, caller: Caller, asked: AskedFilter & OffsetPage) {
  const {
    store: { reader },
    tenantCache,
  } = context;
  const [{ brand }, filter] = await Promise.all([
    tenantCache.current(caller.tenant),
    resolveFilter(context, caller, asked),
  ]);
  const find = (limit: number) => matchingDeliveries(reader, { ...filter, limit });
  return offsetPage(context, asked, find, (refs) => deliveryViews(reader, () => brand, refs));
}

export function pageOfAllTenants(context: Context, asked: AcrossFilter & OffsetPage) {
  const viewsOf = async (refs: RowRef[]) => {
    const tenantOf = await context.tenantCache.several(refs.map(({ tenant }) => tenant));
    const views = await deliveryViews(context.store.reader, (tenant) => tenantOf(tenant).brand, refs);
    return refs.map(({ tenant }, at) => views[at] && { tenant: tenantOf(tenant).id, ...views[at] });
  };
  const find = (limit: number) => newestOfAllTenants(context, asked, limit);
  return offsetPage(context, asked, find, viewsOf);
}

export async function pageByCursor(
  { store, tenantCache, config }: Pick<Context, 'store' | 'tenantCache' | 'config'>,
  caller: Caller,
  asked: AskedFilter,
  limit = 50,
  beforeKey = Infinity,
) {
  const [{ brand }, filter] = await Promise.all([
    tenantCache.current(caller.tenant),
    resolveFilter({ store, tenantCache }, caller, asked),
  ]);
  const refs = await matchingDeliveries(store.reader, {
    ...filter,
    beforeKey: Math.min(beforeKey, filter.beforeKey),
    limit: limit + 1,
  });
  const { items, count } = await viewsThatFit({ store, config }, brand, refs.slice(0, limit));
  return { data: items, nextCursor: pageOf(refs, count).nextCursor };
}

const attemptView = (brand: Brand, delivery: ListedDelivery, attempt: AttemptRow) => ({
  id: `${delivery.id}.${attempt.position}`,
  deliveryId: delivery.id,
  attempt: attempt.attempt,
  statusCode: attempt.statusCode,
  error: attempt.error,
  errorCode: attempt.errorCode,
  responseBody: attempt.responseBody,
  duration: attempt.durationMs,
  url: attempt.url,
  requestHeaders: JSON.parse(attempt.requestHeaders) as Record<string, string>,
  requestBody: bodyOfAttempt(brand, bodyUnderName(delivery), attempt.attempt),
  createdAt: isoTime(attempt.createdAt),
});

/** Each replay adds logs, and each log repeats the body, so an answer holds the newest logs that fit in a page. */
export async function readDelivery(
  { store: { reader }, tenantCache, config }: Pick<Context, 'store' | 'tenantCache' | 'config'>,
  caller: Caller,
  id: string,
  logsBefore = Infinity,
) {
  const delivery = await visibleDelivery(reader, caller, id);
  const [{ brand }, paymentOf, [last]] = await Promise.all([
    tenantCache.current(caller.tenant),
    paymentsOf(reader, [delivery]),
    attemptsOf(reader, delivery, [delivery.logged]),
  ]);
  const payment = paymentOf(delivery);
  const view = deliveryView(brand, delivery, payment);
  const detail = {
    ...view,
    lastResponseBody: last?.responseBody ?? null,
    paymentMethod: (payment && summaryOf(payment).paymentMethod) ?? null,
    endpoint: { url: view.url, status: delivery.endpointStatus ?? ('ACTIVE' as const) },
  };
  const budget = new PageBudget(config.limits.pageBytes);
  budget.reserve(detail);
  const newest = Math.min(delivery.logged, logsBefore - 1);
  const positions = Array.from({ length: newest }, (_, at) => newest - at);
  const { items, count } = await fillPage(budget, positions, async (step) => {
    const attempts = await attemptsOf(reader, delivery, step);
    const inOrder = step.map((position) => attempts.find((each) => each.position === position));
    return inOrder.map((attempt) => attempt && attemptView(brand, delivery, attempt));
  });
  return { ...detail, logs: items.reverse(), nextLogsBefore: count < newest ? newest - count + 1 : null };
}

export async function readDeliveryView(reader: Reader, brand: Brand, ref: RowRef) {
  return present((await deliveryViews(reader, () => brand, [ref]))[0], 'The delivery');
}
