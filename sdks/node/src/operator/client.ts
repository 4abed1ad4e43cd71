import { ArautoConfigurationError } from '../errors.js';
import { type ConnectionOptions, connectionOf, withIdempotencyKey } from '../http/options.js';
import { iteratePages } from '../http/pages.js';
import { Resource, Transport } from '../http/transport.js';
import { ArautoClient } from '../merchant/client.js';
import type * as api from '../types.generated.js';
import { Callbacks } from './callbacks.js';
import { Deliveries } from './deliveries.js';
import { Events } from './events.js';
import { PixDesk } from './pix.js';
import { Providers } from './providers.js';
import { Replays } from './replays.js';
import { StaffKeys } from './staff-keys.js';
import { Tenants } from './tenants.js';

export interface ArautoOperatorClientOptions extends ConnectionOptions {
  /** A staff key, or one of the server's `ARAUTO_ADMIN_KEY`. An unset variable may be passed, and is reported. */
  adminKey: string | undefined;
}

/** Narrows a call as a merchant's key would. */
export interface ActingOptions {
  mode?: 'live' | 'test' | undefined;
  canManage?: boolean | undefined;
}

/** The operator's API, for the gateway's own backend. */
export class ArautoOperatorClient extends Resource {
  readonly events = new Events(this.transport);
  readonly tenants = new Tenants(this.transport);
  readonly providers = new Providers(this.transport);
  readonly callbacks = new Callbacks(this.transport);
  readonly pix = new PixDesk(this.transport);
  readonly deliveries = new Deliveries(this.transport);
  readonly replays = new Replays(this.transport);
  readonly staffKeys = new StaffKeys(this.transport);
  readonly #options: ArautoOperatorClientOptions;

  constructor(options: ArautoOperatorClientOptions) {
    super(new Transport(connectionOf('adminKey', options.adminKey, options)));
    this.#options = { ...options };
  }

  /** The merchant's API for one tenant, called with the admin key. */
  forTenant(tenantId: string, { mode, canManage }: ActingOptions = {}): ArautoClient {
    if (typeof tenantId !== 'string' || !tenantId.trim()) {
      throw new ArautoConfigurationError("forTenant needs a tenant's id.");
    }
    const headers = {
      ...this.#options.headers,
      'x-arauto-tenant': tenantId,
      ...(mode !== undefined && { 'x-arauto-mode': mode }),
      ...(canManage !== undefined && { 'x-arauto-can-manage': String(canManage) }),
    };
    return new ArautoClient({ ...this.#options, apiKey: this.#options.adminKey, headers });
  }

  /** A client for one POST. For 24 hours, a repeat with the same key changes nothing and gets the first answer. */
  withIdempotencyKey(key: string): ArautoOperatorClient {
    return new ArautoOperatorClient(withIdempotencyKey(this.#options, key));
  }

  /** The name and role of this key. */
  me(): Promise<api.Me> {
    return this.transport.call('getMe', {});
  }

  /** One page of the payments of any tenant that `q` names, and of the Pix that belong to no charge. */
  search(query: api.SearchQuery): Promise<api.SearchResult> {
    return this.transport.call('search', { query });
  }

  /** One page of who changed what, newest first. */
  audit(query: api.ListAllAuditEntriesQuery = {}): Promise<api.AuditPage> {
    return this.transport.call('listAllAuditEntries', { query });
  }

  /** The entries of every page of `audit`. */
  iterateAudit(filters: api.ListAllAuditEntriesQuery = {}): AsyncGenerator<api.AuditEntry, void> {
    return iteratePages(filters, (query) => this.audit(query));
  }

  /** One page of what is stored about a person. */
  export(body: api.ExportRequest): Promise<api.ExportPage> {
    return this.transport.call('exportPersonalData', { body });
  }

  /** The items of every page of `export`. */
  iterateExport(request: api.ExportRequest): AsyncGenerator<api.ExportItem, void> {
    return iteratePages(request, (body) => this.export(body));
  }

  /** Removes a person's data, or that of some payments, from every copy. */
  erase(body: api.Erasure): Promise<api.ErasureResult> {
    return this.transport.call('erasePersonalData', { body });
  }

  brands(): Promise<api.BrandList> {
    return this.transport.call('listBrands', {});
  }

  /** The queue, the tenants with most queued, and the endpoints that are failing. */
  overview(query: api.GetOperatorOverviewQuery = {}): Promise<api.OperatorOverview> {
    return this.transport.call('getOperatorOverview', { query });
  }
}
