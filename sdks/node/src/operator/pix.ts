import { iteratePages } from '../http/pages.js';
import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

export type PixQuery = Omit<api.SearchPixQuery, 'format' | 'open'> & {
  /** Whether it waits for a decision. */
  open?: boolean | undefined;
};

const queryOf = ({ open, ...rest }: PixQuery): api.SearchPixQuery => ({
  ...rest,
  open: open === undefined ? undefined : `${open}`,
});

/** The Pix of all providers, and the decisions on those that paid no charge. An `id` is a Pix's `id` or `endToEndId`. */
export class PixDesk extends Resource {
  list(query: PixQuery = {}): Promise<api.PixPage> {
    return this.transport.call('searchPix', { query: queryOf(query) });
  }

  /** Every match. `limit` is the size of a page. */
  iterate(filters: PixQuery = {}): AsyncGenerator<api.Pix, void> {
    return iteratePages(filters, (query) => this.list(query));
  }

  /** Every match, as the text of a CSV file. */
  csv(filters: Omit<PixQuery, 'limit' | 'cursor'> = {}): Promise<string> {
    return this.transport.call('searchPix', { query: { ...queryOf(filters), format: 'csv' } }, { csv: true });
  }

  get(id: string): Promise<api.Pix> {
    return this.transport.call('getPix', { endToEndId: id });
  }

  /** Lets it pay a charge. */
  accept(id: string, body: api.PixAcceptance): Promise<api.Pix> {
    return this.transport.call('acceptPix', { endToEndId: id, body });
  }

  dismiss(id: string, body: api.PixNote): Promise<api.Pix> {
    return this.transport.call('dismissPix', { endToEndId: id, body });
  }

  /** Undoes a dismissal. */
  reopen(id: string, body: api.PixNote): Promise<api.Pix> {
    return this.transport.call('reopenPix', { endToEndId: id, body });
  }

  /** Where the money that was received stands, by provider and tenant. */
  reconciliation(query: api.GetReconciliationQuery = {}): Promise<api.Reconciliation> {
    return this.transport.call('getReconciliation', { query });
  }
}
