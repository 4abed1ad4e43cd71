import { iteratePages } from '../http/pages.js';
import { Resource } from '../http/transport.js';
import type * as api from '../types.generated.js';

export class Charges extends Resource {
  get(id: string): Promise<api.Charge> {
    return this.transport.call('getCharge', { id });
  }
}

export class Payouts extends Resource {
  get(id: string): Promise<api.Payout> {
    return this.transport.call('getPayout', { id });
  }
}

/** Pix disputes (Mecanismo Especial de Devolução). */
export class MedCases extends Resource {
  list(query: api.ListMedCasesQuery = {}): Promise<api.MedCasePage> {
    return this.transport.call('listMedCases', { query });
  }

  /** Every match. `limit` is the size of a page. */
  iterate(filters: api.ListMedCasesQuery = {}): AsyncGenerator<api.MedCase, void> {
    return iteratePages(filters, (query) => this.list(query));
  }

  get(id: string): Promise<api.MedCase> {
    return this.transport.call('getMedCase', { id });
  }
}
