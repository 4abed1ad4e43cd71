import { LRUCache } from 'lru-cache';
import type { Config } from '../config/config.js';
import { groupBy, unique } from '../core/collections.js';
import { ApiError } from '../core/errors.js';
import type { Keyring } from '../core/keyring.js';
import { reportSetAside, type Telemetry } from '../core/report-error.js';
import { type EndpointMode, OPERATOR_TENANT } from '../core/vocabulary.js';
import type { CataloguedBrand } from '../dialects/catalog.js';
import type { Target } from '../outbound/target.js';
import type { Reader } from '../store/driver.js';
import { type EndpointRow, endpointsOfTenants } from '../store/endpoints.js';
import { type TenantRow, tenantStates, tenantsById, tenantsByKey } from '../store/tenants.js';
import { type TenantState, Transaction } from '../store/transaction.js';
import { type EndpointOptions, parseEvents, parseOptions, UNREADABLE_OPTIONS } from './endpoint-options.js';
import { type Subscriptions, subscriptionsOf } from './options/subscriptions.js';
import { type EndpointSecrets, type Secrets, targetOf } from './secrets.js';

export interface Endpoint
  extends Pick<EndpointRow, 'key' | 'id' | 'mode' | 'urlVersion' | 'adoptVersion' | 'adoptsFrom'> {
  active: boolean;
  events: Subscriptions;
  /** With *** for each secret value. The real ones are in the target that `open` gives. */
  options: EndpointOptions;
  /** The size of its stored options and secrets. */
  storedBytes: number;
  /** Decrypts on first use. */
  open(): Secrets & { target: Target };
}

/** A tenant's settings at one version. */
export interface Tenant extends Pick<TenantRow, 'key' | 'id' | 'name' | 'deliveriesPaused' | 'signsUrls'> {
  version: number;
  brand: CataloguedBrand;
  suspended: boolean;
  /** By lane, oldest first, without the deleted ones. */
  endpoints: ReadonlyMap<number, Endpoint>;
  /** Whether any of them has a `filter`. */
  hasFilters: boolean;
  open(): Secrets;
}

const MAX_CACHED = 20_000;

const takesMode = (mode: EndpointMode, test: boolean): boolean => mode === 'all' || (mode === 'test') === test;

export const takes = (endpoint: Endpoint, test: boolean): boolean => endpoint.active && takesMode(endpoint.mode, test);

export const brandOf = (config: Config, { id, brand }: Pick<TenantRow, 'id' | 'brand'>): CataloguedBrand | undefined =>
  id === OPERATOR_TENANT ? config.operatorBrand : config.brands.get(brand);

function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

export function requireTenant(tenants: ReadonlyMap<number, Tenant>, key: number): Tenant {
  const tenant = tenants.get(key);
  if (!tenant)
    throw new ApiError(
      503,
      'BRAND_UNKNOWN',
      "This server's config lacks the tenant's brand. Restart it with the new config.",
    );
  return tenant;
}

/** Tenants with their endpoints, cached under the tenant's version. */
export class TenantCache {
  private readonly keys = new LRUCache<string, number>({ max: MAX_CACHED });
  private readonly tenants = new LRUCache<number, Tenant>({ max: MAX_CACHED });

  constructor(
    private readonly reader: Reader,
    readonly config: Config,
    private readonly keyring: Keyring,
    private readonly telemetry: Telemetry,
  ) {}

  /** A tenant's key never changes, so it is read once. */
  async keyOf(id: string): Promise<number | undefined> {
    if (!this.keys.has(id) && !id.includes('\0')) {
      for (const { key } of await tenantsById(this.reader, [id])) this.keys.set(id, key);
    }
    return this.keys.get(id);
  }

  /** The settings as they were last read, which may be out of date. */
  lastSeen(key: number): Tenant | undefined {
    return this.tenants.get(key);
  }

  async current(key: number): Promise<Tenant> {
    return requireTenant(await this.at(this.reader, await tenantStates(this.reader, [key])), key);
  }

  /** Reads many tenants at once, and gives a function that looks one of them up. */
  async several(keys: number[]): Promise<(key: number) => Tenant> {
    const found = await this.at(this.reader, await tenantStates(this.reader, unique(keys)));
    return (key) => requireTenant(found, key);
  }

  /** Locks the tenant, and gives its settings as the transaction sees them. */
  async locked(transaction: Transaction, key: number): Promise<Tenant> {
    await transaction.lockTenants([key]);
    return requireTenant(await this.at(transaction, [transaction.stateOf(key)]), key);
  }

  /** The tenants at these versions or later. A tenant whose brand is not in this server's config is left out. */
  async at(reader: Reader, states: readonly Readonly<TenantState>[]): Promise<Map<number, Tenant>> {
    const found = new Map<number, Tenant>();
    const stale = new Map<number, number>();
    for (const { tenant, version } of states) {
      const cached = this.tenants.get(tenant);
      if (cached?.version === version) found.set(tenant, cached);
      else stale.set(tenant, version);
    }
    if (stale.size === 0) return found;

    const keys = unique(stale.keys());
    const [rows, endpoints] = await Promise.all([tenantsByKey(reader, keys), endpointsOfTenants(reader, keys)]);
    const endpointsOf = groupBy(endpoints, ({ tenant }) => tenant);
    for (const row of rows) {
      const tenant = this.assemble(row, stale.get(row.key) ?? 0, endpointsOf.get(row.key) ?? []);
      if (!tenant) continue;
      found.set(row.key, tenant);
      // Settings that this transaction has changed may yet be rolled back.
      if (!(reader instanceof Transaction && reader.hasReconfigured(row.key))) this.tenants.set(row.key, tenant);
    }
    return found;
  }

  private assemble(row: TenantRow, version: number, rows: EndpointRow[]): Tenant | undefined {
    const brand = brandOf(this.config, row);
    if (!brand) return undefined;
    const endpoints = rows.map((endpoint) => this.assembleEndpoint(row, brand, endpoint));
    return {
      key: row.key,
      id: row.id,
      name: row.name,
      version,
      brand,
      suspended: row.status === 'SUSPENDED',
      deliveriesPaused: row.deliveriesPaused,
      signsUrls: row.signsUrls,
      endpoints: new Map(endpoints.map((endpoint) => [endpoint.key, endpoint])),
      hasFilters: endpoints.some(({ options }) => options.filter),
      open: once(() => this.keyring.open<Secrets>(row.sealed)),
    };
  }

  private assembleEndpoint(tenant: TenantRow, brand: CataloguedBrand, row: EndpointRow): Endpoint {
    const { key, id, mode, urlVersion, adoptVersion, adoptsFrom, status, sealed } = row;
    const names = parseEvents(row.events);
    // Nobody knows what a damaged endpoint takes. It is paused with every event queued, so nothing is lost until it is mended.
    const options = names ? parseOptions(row.options) : UNREADABLE_OPTIONS;
    if (options === UNREADABLE_OPTIONS) {
      const error = new Error(
        `its ${names ? 'options' : 'events'} cannot be read. It is paused until a PATCH gives them again`,
      );
      reportSetAside(this.telemetry, 'endpoint', error, { tenant: tenant.id, endpoint: id });
    }
    const open = once(() => {
      const secrets = this.keyring.open<EndpointSecrets>(sealed);
      return { secret: secrets.secret, old: secrets.old, target: targetOf(row, secrets) };
    });
    return {
      key,
      id,
      mode,
      urlVersion,
      adoptVersion,
      adoptsFrom,
      active: status === 'ACTIVE',
      events: names ? subscriptionsOf(brand, names) : { has: () => true },
      options,
      storedBytes: sealed.length + (row.options?.length ?? 0),
      open,
    };
  }
}
