import { iteratePages } from '../http/pages.js';
import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

/** The payment providers that post Pix callbacks. */
export class Providers extends Resource {
  /** Its `url` holds a secret token, and is shown only in this answer. */
  create(body: api.ProviderCreate): Promise<api.CreatedProvider> {
    return this.transport.call('createProvider', { body });
  }

  list(): Promise<api.ProviderList> {
    return this.transport.call('listProviders', {});
  }

  /** Changes only what is given. */
  update(id: string, body: api.ProviderUpdate): Promise<api.Provider> {
    return this.transport.call('updateProvider', { id, body });
  }

  /** Gives it a new `url`. The old one works for `graceSeconds`. */
  rotateUrl(id: string, body: api.UrlRotation = {}): Promise<api.CreatedProvider> {
    return this.transport.call('rotateProviderUrl', { id, body });
  }

  revoke(id: string): Promise<api.Deleted> {
    return this.transport.call('revokeProvider', { id });
  }

  /** One page of the Pix that the provider has reported. */
  pix(id: string, query: api.ListPixQuery = {}): Promise<api.PixPage> {
    return this.transport.call('listPix', { id, query });
  }

  /** The rows of every page of `pix`. */
  iteratePix(id: string, filters: api.ListPixQuery = {}): AsyncGenerator<api.Pix, void> {
    return iteratePages(filters, (query) => this.pix(id, query));
  }
}
