import type { Context } from '../../context.js';
import { type Caller, shareOf } from '../../core/caller.js';
import { encodeCursor, requireCursor } from '../../core/cursor.js';
import { ApiError, invalid, notFound } from '../../core/errors.js';
import { fillPage, PageBudget } from '../../core/page.js';
import { isoTime } from '../../core/time.js';
import type { EndpointMode } from '../../core/vocabulary.js';
import { outlastOldClaims } from '../../delivery/claim-age.js';
import { parseEvents, parseOptions } from '../../delivery/endpoint-options.js';
import { movableAtOnce } from '../../delivery/event-deliveries.js';
import { chosenSecret, type EndpointSecrets, graceUntil, rotated } from '../../delivery/secrets.js';
import type { Tenant } from '../../delivery/tenant-cache.js';
import { withoutPassword } from '../../outbound/target.js';
import type { Reader } from '../../store/driver.js';
import { type EndpointRow, endpointsOfTenants, findEndpoint, saveEndpoints } from '../../store/endpoints.js';
import type { Transaction } from '../../store/transaction.js';
import { auditEndpoint } from './audit.js';
import { type SentOptions, shownOptions } from './options/table.js';
import { type Settlement, settle, WALK_FAILING, WALK_OWN } from './settling.js';
import { checkedSubscriptions } from './subscriptions.js';
import { setUrlAndOptions } from './url-and-options.js';

interface Settings extends SentOptions {
  url: string;
  events: string[];
  description?: string | null;
  mode?: EndpointMode;
  status?: 'ACTIVE' | 'INACTIVE';
  adoptFailing?: boolean;
}

export interface Imported extends Settings {
  id?: string;
  secret?: string;
  createdAt?: string;
}

export function toView({ keyring, clock }: Pick<Context, 'keyring' | 'clock'>, endpoint: EndpointRow) {
  const { id, url, events, status, description, mode, settlement, createdAt, updatedAt } = endpoint;
  return {
    id,
    url,
    events: parseEvents(events) ?? [],
    status: status === 'ACTIVE' ? status : ('INACTIVE' as const),
    description,
    mode,
    ...shownOptions(endpoint.options),
    secretGraceUntil: graceUntil(keyring.tryOpen<EndpointSecrets>(endpoint.sealed), clock.now()),
    settling: settlement !== null,
    createdAt: isoTime(createdAt),
    updatedAt: isoTime(updatedAt),
  };
}

const isVisible = (caller: Caller, { status, mode }: EndpointRow): boolean =>
  status !== 'DELETED' && (!caller.onlyTests || mode === 'test');

/** Adoption cancels other endpoints' deliveries, so a test key's endpoint adopts only from those that the key can see. */
const reachOf = ({ onlyTests }: Caller): EndpointRow['adoptsFrom'] => (onlyTests ? 'test' : 'all');

export async function visibleEndpoint(reader: Reader, caller: Caller, id: string): Promise<EndpointRow> {
  const endpoint = await findEndpoint(reader, caller.tenant, id);
  if (!endpoint || !isVisible(caller, endpoint)) throw notFound('endpoint');
  return endpoint;
}

export const readEndpoint = async (context: Context, caller: Caller, id: string) =>
  toView(context, await visibleEndpoint(context.store.reader, caller, id));

/** All of them, unless they pass the size of a page. The cursor is the key of the next one. */
export async function listEndpoints(context: Context, caller: Caller, cursor?: string) {
  const all = await endpointsOfTenants(context.store.reader, [caller.tenant]);
  const visible = all.filter((endpoint) => isVisible(caller, endpoint));
  const firstKey = requireCursor(cursor);
  const from = firstKey === undefined ? 0 : visible.findIndex(({ key }) => key === firstKey);
  if (from < 0) throw invalid('cursor', 'is at an endpoint that has been deleted: list again without it');
  const { items, count } = await fillPage(
    new PageBudget(context.config.limits.pageBytes),
    visible.slice(from),
    (rows) => rows.map((endpoint) => toView(context, endpoint)),
  );
  const next = visible[from + count];
  return { data: items, nextCursor: next ? encodeCursor(next.key) : undefined };
}

export async function addEndpoint(
  context: Context,
  transaction: Transaction,
  caller: Caller,
  tenant: Tenant,
  asked: Imported,
  events: string,
) {
  const { config, guard, keyring, tenantCache } = context;
  const { endpointsPerTenant } = config.limits;
  const url = guard.checkUrl(asked.url, 'url');
  const secret = chosenSecret(tenant.brand, asked.secret, 'secret');
  const isTest = asked.mode === 'test';
  // Test endpoints are counted apart, so that a test key cannot use up the account's live ones.
  if ([...tenant.endpoints.values()].filter(({ mode }) => (mode === 'test') === isTest).length >= endpointsPerTenant) {
    throw new ApiError(
      400,
      'LIMIT_EXCEEDED',
      `The account has reached the limit of ${endpointsPerTenant} endpoints${isTest ? ' in mode test' : ''}`,
    );
  }
  const version = transaction.nextVersion(tenant.key);
  const adopts = asked.adoptFailing !== false && tenant.brand.moveDeliveries;
  const createdAt = asked.createdAt ? Date.parse(asked.createdAt) : transaction.now;
  const endpoint: EndpointRow = {
    key: transaction.nextKey(tenant.key),
    tenant: tenant.key,
    id: asked.id ?? crypto.randomUUID(),
    url: withoutPassword(url),
    sealed: keyring.seal({ url, secret } satisfies EndpointSecrets),
    options: null,
    events,
    status: asked.status ?? 'ACTIVE',
    mode: asked.mode ?? tenant.brand.defaultMode,
    description: asked.description || null,
    urlVersion: 0,
    adoptVersion: adopts ? version : 0,
    adoptsFrom: reachOf(caller),
    settlement: null,
    createdAt,
    updatedAt: createdAt,
  };
  setUrlAndOptions(context, tenant, endpoint, asked);
  saveEndpoints(transaction, [endpoint]);
  auditEndpoint(keyring, transaction, caller, undefined, endpoint);
  const settled = await settle(transaction, tenantCache, endpoint, movableAtOnce(tenant), adopts ? WALK_FAILING : {});
  return { ...toView(context, settled), secret };
}

export function createEndpoint(context: Context, caller: Caller, asked: Settings) {
  const mode = asked.mode ?? (caller.onlyTests ? 'test' : undefined);
  if (caller.onlyTests && mode !== 'test')
    throw new ApiError(403, 'LIVE_KEY_REQUIRED', 'A test key can only create endpoints in test mode');
  return context.store.writeFor(shareOf(caller), async (transaction) => {
    const tenant = await context.tenantCache.locked(transaction, caller.tenant);
    return addEndpoint(
      context,
      transaction,
      caller,
      tenant,
      { ...asked, mode },
      checkedSubscriptions(tenant.brand, asked.events, () => false),
    );
  });
}

export type Edit = (endpoint: EndpointRow, tenant: Tenant, version: number, now: number) => Settlement;

/** Lets `edit` change the endpoint's row and say which deliveries must be settled, all under the tenant's lock. */
export async function editEndpoint(
  { tenantCache, keyring }: Context,
  transaction: Transaction,
  caller: Caller,
  id: string,
  edit: Edit,
): Promise<EndpointRow> {
  const tenant = await tenantCache.locked(transaction, caller.tenant);
  const before = await visibleEndpoint(transaction, caller, id);
  const endpoint = { ...before, updatedAt: transaction.now };
  const version = transaction.nextVersion(tenant.key);
  const walks = edit(endpoint, tenant, version, transaction.now);
  if (endpoint.urlVersion === version) transaction.hint({ kind: 'newUrl', tenant: tenant.key, lane: endpoint.key });
  saveEndpoints(transaction, [endpoint]);
  auditEndpoint(keyring, transaction, caller, before, endpoint);
  return settle(transaction, tenantCache, endpoint, movableAtOnce(tenant), walks);
}

const change = (context: Context, caller: Caller, id: string, edit: Edit): Promise<EndpointRow> =>
  context.store.writeFor(shareOf(caller), (transaction) => editEndpoint(context, transaction, caller, id, edit));

export function settingsEdit(
  context: Context,
  caller: Caller,
  asked: Partial<Settings>,
  { isImport = false } = {},
): Edit {
  return (endpoint, tenant, version) => {
    const { brand } = tenant;
    const before = { ...endpoint };
    const { events, description, mode = before.mode, status = before.status } = asked;
    if ((mode === 'test') !== (before.mode === 'test'))
      throw invalid('mode', 'never changes to or from test: create another endpoint');
    const had = parseEvents(before.events) ?? [];
    if (events)
      endpoint.events = checkedSubscriptions(brand, events, (name) =>
        isImport ? brand.catalog.has(name) : had.includes(name),
      );
    if (setUrlAndOptions(context, tenant, endpoint, asked)) endpoint.urlVersion = version;
    if (description !== undefined) endpoint.description = description || null;
    Object.assign(endpoint, { mode, status });

    const reactivated = status === 'ACTIVE' && before.status !== 'ACTIVE';
    if (reactivated) {
      endpoint.adoptVersion = asked.adoptFailing !== false && brand.moveDeliveries ? version : 0;
      endpoint.adoptsFrom = reachOf(caller);
    }
    const filterOf = ({ options }: EndpointRow) => JSON.stringify(parseOptions(options).filter);
    const affectsQueue =
      filterOf(endpoint) !== filterOf(before) ||
      (['urlVersion', 'events', 'mode', 'status'] as const).some((field) => endpoint[field] !== before[field]);
    return { ...(affectsQueue && WALK_OWN), ...(endpoint.adoptVersion === version && WALK_FAILING) };
  };
}

export const updateEndpoint = async (context: Context, caller: Caller, id: string, asked: Partial<Settings>) =>
  toView(context, await change(context, caller, id, settingsEdit(context, caller, asked)));

export async function deleteEndpoint(context: Context, caller: Caller, id: string) {
  const { keyring } = context;
  const { settlement } = await change(context, caller, id, (endpoint) => {
    endpoint.status = 'DELETED';
    // The row stays for its deliveries' history, which needs none of the merchant's own credentials.
    endpoint.sealed = keyring.seal({ ...keyring.tryOpen<EndpointSecrets>(endpoint.sealed), options: undefined });
    endpoint.options = null;
    return WALK_OWN;
  });
  return { id, deleted: true, ...(settlement !== null && { settling: true }) };
}

export async function rotateEndpointSecret(
  context: Context,
  caller: Caller,
  id: string,
  graceSeconds: number | undefined,
) {
  const { keyring } = context;
  const { sealed } = await change(context, caller, id, (endpoint, { brand }, _version, now) => {
    const secrets = keyring.open<EndpointSecrets>(endpoint.sealed);
    endpoint.sealed = keyring.seal({ ...secrets, ...rotated(brand, secrets, graceSeconds, now) });
    return {};
  });
  await outlastOldClaims();
  return { id, secret: keyring.open<EndpointSecrets>(sealed).secret };
}
