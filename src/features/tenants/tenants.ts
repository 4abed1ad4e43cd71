import type { Context } from '../../context.js';
import type { Actor } from '../../core/actor.js';
import { changesBetween, SECRET_CHANGED } from '../../core/audit.js';
import { type Caller, shareOf } from '../../core/caller.js';
import { present } from '../../core/collections.js';
import { pageOf, requireCursor } from '../../core/cursor.js';
import { conflict, invalid, notFound, requirePathSegment } from '../../core/errors.js';
import { randomHex } from '../../core/ids.js';
import { fillPage, PageBudget } from '../../core/page.js';
import { folded } from '../../core/text.js';
import { isoTime } from '../../core/time.js';
import { OPERATOR_TENANT } from '../../core/vocabulary.js';
import { outlastOldClaims } from '../../delivery/claim-age.js';
import { chosenSecret, rotated, type Secrets } from '../../delivery/secrets.js';
import type { CataloguedBrand } from '../../dialects/catalog.js';
import { secretWarnings } from '../../dialects/standard-warnings.js';
import { recordAudit } from '../../store/audit.js';
import type { Reader } from '../../store/driver.js';
import {
  insertTenant,
  type TenantRow,
  tenantNames,
  tenantsById,
  tenantsByKey,
  updateTenant,
} from '../../store/tenants.js';
import type { Transaction } from '../../store/transaction.js';
import { addKey } from './credentials.js';

const NAMES_PER_READ = 1000;

interface NewTenant {
  id?: string;
  name: string;
  brand?: string;
  webhookSecret?: string;
}

const toView = ({ id, name, brand, status, deliveriesPaused, createdAt }: TenantRow) => ({
  id,
  name,
  brand,
  status,
  deliveriesPaused,
  createdAt: isoTime(createdAt),
});

async function rowOf(reader: Reader, key: number): Promise<TenantRow> {
  return present((await tenantsByKey(reader, [key]))[0], 'The tenant');
}

export async function keyOfTenant({ tenantCache }: Pick<Context, 'tenantCache'>, id: string): Promise<number> {
  const key = await tenantCache.keyOf(id);
  if (key === undefined) throw notFound('tenant');
  return key;
}

function brandNamed({ config }: Pick<Context, 'config'>, name: string | undefined): CataloguedBrand {
  const brand = name === undefined ? config.defaultBrand : config.brands.get(name);
  if (!brand) throw invalid('brand', `must be one of ${[...config.brands.keys()].join(', ')}`);
  return brand;
}

function insert(
  { keyring }: Pick<Context, 'keyring'>,
  transaction: Transaction,
  id: string,
  name: string,
  brand: string,
  secret: string,
) {
  const sealed = keyring.seal({ secret } satisfies Secrets);
  return insertTenant(transaction, { id, name, brand, status: 'ACTIVE', sealed, createdAt: transaction.now });
}

/** A repeated import gives the tenant as it is, without keys or secret. */
export function createTenant(context: Context, actor: Actor, asked: NewTenant) {
  const { id = `tn_${randomHex(12)}`, name } = asked;
  requirePathSegment('id', id);
  if (id === OPERATOR_TENANT) throw conflict('id', 'is reserved for alerts');
  return context.store.write(async (transaction) => {
    let [row] = await tenantsById(transaction, [id]);
    if (!row) {
      const brand = brandNamed(context, asked.brand);
      const webhookSecret = chosenSecret(brand, asked.webhookSecret, 'webhookSecret');
      row = await insert(context, transaction, id, name, brand.id, webhookSecret);
      if (row) {
        const live = await addKey(transaction, row.key, { mode: 'live' });
        const test = await addKey(transaction, row.key, { mode: 'test' });
        const changes = changesBetween({}, { name, brand: brand.id });
        recordAudit(transaction, actor, { action: 'tenant.created', tenant: row.key, target: id, changes });
        const warned = secretWarnings(brand, 'webhookSecret', asked.webhookSecret);
        return { ...toView(row), keys: { live: live.key, test: test.key }, webhookSecret, ...warned };
      }
      row = present((await tenantsById(transaction, [id]))[0], 'The tenant that another request made');
    }
    return toView(row);
  });
}

export async function ensureOperatorTenant(context: Context): Promise<void> {
  if ((await context.tenantCache.keyOf(OPERATOR_TENANT)) !== undefined) return;
  const { id, dialect } = context.config.operatorBrand;
  await context.store.write((transaction) =>
    insert(context, transaction, OPERATOR_TENANT, 'Operator', id, dialect.newSecret()),
  );
}

export const readTenant = async ({ store }: Pick<Context, 'store'>, key: number) =>
  toView(await rowOf(store.reader, key));

export async function pageOfTenants(
  { store, config }: Pick<Context, 'store' | 'config'>,
  { q, cursor, limit = 100 }: { q?: string; cursor?: string; limit?: number },
) {
  const wanted = folded(q ?? '');
  const found: { key: number }[] = [];
  // Neither database can be relied on to ignore accents, and tenants are few enough to compare their names here.
  for (let after: number | undefined = requireCursor(cursor) ?? 0; after !== undefined && found.length <= limit; ) {
    const names = await tenantNames(store.reader, after, NAMES_PER_READ);
    found.push(...names.filter(({ id, name }) => folded(id).includes(wanted) || folded(name).includes(wanted)));
    after = names[NAMES_PER_READ - 1]?.key;
  }
  const rows = await tenantsByKey(
    store.reader,
    found.slice(0, limit).map(({ key }) => key),
  );
  const { items, count } = await fillPage(new PageBudget(config.limits.pageBytes), rows, (some) => some.map(toView));
  return { data: items, nextCursor: pageOf(found, count).nextCursor };
}

export function changeTenant(
  { store }: Pick<Context, 'store'>,
  actor: Actor,
  key: number,
  { brand, ...changes }: Partial<Pick<TenantRow, 'name' | 'status' | 'brand' | 'deliveriesPaused'>>,
) {
  return store.write(async (transaction) => {
    await transaction.lockTenants([key]);
    const before = await rowOf(transaction, key);
    const row = { ...before, ...changes };
    if (brand !== undefined && brand !== row.brand)
      throw conflict('brand', `is fixed, and this tenant has ${row.brand}`);
    if (row.id === OPERATOR_TENANT && changes.status === 'SUSPENDED')
      throw conflict('status', 'cannot be SUSPENDED for the operator tenant, which would silence every alert');
    updateTenant(transaction, row);
    recordAudit(transaction, actor, {
      action: 'tenant.updated',
      tenant: key,
      target: row.id,
      changes: changesBetween(toView(before), toView(row)),
    });
    return toView(row);
  });
}

export async function rotateTenantSecret(
  { store, tenantCache, keyring }: Pick<Context, 'store' | 'tenantCache' | 'keyring'>,
  caller: Caller,
  graceSeconds: number | undefined,
) {
  const answer = await store.writeFor(shareOf(caller), async (transaction) => {
    const tenant = await tenantCache.locked(transaction, caller.tenant);
    const secrets = rotated(tenant.brand, tenant.open(), graceSeconds, transaction.now);
    updateTenant(transaction, { ...(await rowOf(transaction, tenant.key)), sealed: keyring.seal(secrets) });
    const changes = { webhookSecret: SECRET_CHANGED, ...changesBetween({}, { graceSeconds }) };
    recordAudit(transaction, caller.actor, {
      action: 'secret.rotated',
      tenant: tenant.key,
      target: tenant.id,
      changes,
    });
    return { id: tenant.id, secret: secrets.secret };
  });
  await outlastOldClaims();
  return answer;
}
