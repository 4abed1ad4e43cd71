import { ArautoConfigurationError } from '../errors.js';
import { type ConnectionOptions, connectionOf } from '../http/options.js';
import { Resource, Transport } from '../http/transport.js';
import { ArautoClient } from '../merchant/client.js';
import type * as api from '../types.generated.js';
import { Events } from './events.js';
import { Providers } from './providers.js';
import { Tenants } from './tenants.js';

export interface ArautoOperatorClientOptions extends ConnectionOptions {
  /** One of the server's `ARAUTO_ADMIN_KEY`. An unset variable may be passed, and is reported. */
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

  /** Removes a person's data, or that of some payments, from every copy. */
  erase(body: api.Erasure): Promise<api.ErasureResult> {
    return this.transport.call('erasePersonalData', { body });
  }

  brands(): Promise<api.BrandList> {
    return this.transport.call('listBrands', {});
  }

  /** The queue, the tenants with most queued, and the endpoints that are failing. */
  overview(): Promise<api.OperatorOverview> {
    return this.transport.call('getOperatorOverview', {});
  }
}
