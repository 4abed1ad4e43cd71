import type { Claim } from '../delivery/attempt.js';
import { addDeliveries, type Delivery } from '../store/deliveries.js';
import { insertEvents, type StoredEvent } from '../store/events.js';
import { type IdempotencyRow, insertIdempotencyKeys } from '../store/idempotency.js';
import { insertTxids, type StoredPix, saveVerdicts, type TxidOwner } from '../store/pix.js';
import { addTerms, type Resource, type RowRef, saveResources } from '../store/resources.js';
import type { Transaction } from '../store/transaction.js';

/** What a plan has decided to store. */
export class Changes {
  readonly resources = new Map<string, Resource>();
  readonly events: StoredEvent[] = [];
  readonly deliveries: Delivery[] = [];
  /** The deliveries of new events, with what it takes to send them. */
  readonly offers: Claim[] = [];
  readonly terms: (RowRef & { terms: string[] })[] = [];
  readonly idempotencyKeys: IdempotencyRow[] = [];
  readonly txids: TxidOwner[] = [];
  readonly verdicts = new Set<StoredPix>();

  save(transaction: Transaction): void {
    saveResources(transaction, [...this.resources.values()]);
    insertEvents(transaction, this.events);
    addDeliveries(transaction, this.deliveries);
    addTerms(transaction, this.terms);
    insertIdempotencyKeys(transaction, this.idempotencyKeys);
    insertTxids(transaction, this.txids);
    saveVerdicts(transaction, [...this.verdicts]);
  }
}
