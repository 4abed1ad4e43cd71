import { iteratePages } from '../http/pages.js';
import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

export class Deliveries extends Resource {
  /** One page, newest first. The next starts at `nextOffset`. An invalid filter is ignored, and named in `warnings`. */
  list(query: api.ListDeliveriesQuery = {}): Promise<api.DeliveryPage> {
    return this.transport.call('listDeliveries', { query });
  }

  /** Every match, newest first. `limit` is the size of a page. */
  iterate(filters: api.ListEventsQuery = {}): AsyncGenerator<api.Delivery, void> {
    // The same rows by cursor: offsets are capped, and shift as deliveries arrive or are replayed.
    return iteratePages(filters, (query) => this.transport.call('listEvents', { query }));
  }

  /** A delivery with the log of its attempts. If older ones did not fit, pass its `nextLogsBefore` as `logsBefore`. */
  get(id: string, query: api.GetDeliveryQuery = {}): Promise<api.DeliveryDetail> {
    return this.transport.call('getDelivery', { id, query });
  }

  /** Queues a FAILED or CANCELLED delivery again. */
  replay(id: string): Promise<api.Delivery> {
    return this.transport.call('replayDelivery', { id });
  }

  /** Queues up to `limit` matches again, oldest first: by default the FAILED and CANCELLED ones. */
  replayBulk(body: api.BulkReplay = {}): Promise<api.BulkReplayResult> {
    return this.transport.call('replayDeliveries', { body });
  }
}
