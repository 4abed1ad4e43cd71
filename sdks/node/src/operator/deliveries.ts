import { iterateOffsets } from '../http/pages.js';
import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

/** The deliveries of all tenants. */
export class Deliveries extends Resource {
  /** One page, newest first. The next starts at `nextOffset`. An invalid filter is ignored, and named in `warnings`. */
  list(query: api.ListAllDeliveriesQuery = {}): Promise<api.OperatorDeliveryPage> {
    return this.transport.call('listAllDeliveries', { query });
  }

  /** The rows of every page of `list`. Offsets shift as deliveries arrive, so a row may come twice. */
  iterate(filters: api.ListAllDeliveriesQuery = {}): AsyncGenerator<api.OperatorDelivery, void> {
    return iterateOffsets(filters, (query) => this.list(query));
  }
}
