import { iteratePages } from '../http/pages.js';
import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

/** What providers posted, as it came. */
export class Callbacks extends Resource {
  list(query: api.ListCallbacksQuery = {}): Promise<api.CallbackPage> {
    return this.transport.call('listCallbacks', { query });
  }

  /** Every match. `limit` is the size of a page. */
  iterate(filters: api.ListCallbacksQuery = {}): AsyncGenerator<api.Callback, void> {
    return iteratePages(filters, (query) => this.list(query));
  }

  get(id: string): Promise<api.Callback> {
    return this.transport.call('getCallback', { id });
  }

  /** Reads an unread callback again. */
  retry(id: string): Promise<api.Callback> {
    return this.transport.call('retryCallback', { id });
  }

  dismiss(id: string, body: api.CallbackDismissal): Promise<api.Callback> {
    return this.transport.call('dismissCallback', { id, body });
  }
}
