import { iteratePages } from '../http/pages.js';
import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

export class Keys extends Resource {
  /** Makes a key, which is shown only in this answer, or imports `key`. */
  create(tenantId: string, body: api.KeyCreate): Promise<api.CreatedKey> {
    return this.transport.call('createKey', { id: tenantId, body });
  }

  list(tenantId: string): Promise<api.KeyList> {
    return this.transport.call('listKeys', { id: tenantId });
  }

  revoke(tenantId: string, keyId: string): Promise<api.Deleted> {
    return this.transport.call('revokeKey', { id: tenantId, keyId });
  }
}

export class PortalLinks extends Resource {
  create(tenantId: string, body: api.PortalLinkCreate = {}): Promise<api.PortalLink> {
    return this.transport.call('createPortalLink', { id: tenantId, body });
  }

  endAll(tenantId: string): Promise<api.EndedLinks> {
    return this.transport.call('endPortalLinks', { id: tenantId });
  }
}

/** An import with an `id` may be a repeat, whose answer lacks the secrets. */
export type Imported<Created, Repeated> = Repeated & Partial<Created>;

export class Tenants extends Resource {
  readonly keys = new Keys(this.transport);
  readonly portalLinks = new PortalLinks(this.transport);

  /** Its keys and secret are shown only in this answer. */
  create(body: api.TenantCreate & { id?: undefined }): Promise<api.CreatedTenant>;
  create(body: api.TenantCreate): Promise<Imported<api.CreatedTenant, api.Tenant>>;
  create(body: api.TenantCreate): Promise<api.Tenant> {
    return this.transport.call('createTenant', { body });
  }

  list(query: api.ListTenantsQuery = {}): Promise<api.TenantPage> {
    return this.transport.call('listTenants', { query });
  }

  /** Every match. `limit` is the size of a page. */
  iterate(filters: api.ListTenantsQuery = {}): AsyncGenerator<api.Tenant, void> {
    return iteratePages(filters, (query) => this.list(query));
  }

  get(id: string): Promise<api.Tenant> {
    return this.transport.call('getTenant', { id });
  }

  update(id: string, body: api.TenantUpdate): Promise<api.Tenant> {
    return this.transport.call('updateTenant', { id, body });
  }

  /** Takes over an existing subscription, with its id and secret. */
  importEndpoint(id: string, body: api.EndpointImport): Promise<Imported<api.CreatedEndpoint, api.Endpoint>> {
    return this.transport.call('importEndpoint', { id, body });
  }

  /** Imports an endpoint under this id, or brings the one that has it up to date. */
  putEndpoint(
    id: string,
    endpointId: string,
    body: api.EndpointImport,
  ): Promise<Imported<api.CreatedEndpoint, api.Endpoint>> {
    return this.transport.call('putEndpoint', { id, endpointId, body });
  }

  /** One page of what happened to the payment that `q` names, and why an event had no delivery. */
  timeline(id: string, query: api.GetTimelineQuery): Promise<api.Timeline> {
    return this.transport.call('getTimeline', { id, query });
  }

  /** The entries of every page of `timeline`. A payment with many events may take several. */
  iterateTimeline(id: string, filters: api.GetTimelineQuery): AsyncGenerator<api.TimelineEntry, void> {
    return iteratePages(filters, (query) => this.timeline(id, query));
  }
}
