import type { Claim } from '../delivery/attempt.js';
import type { Link } from '../payments/ledger/links.js';
import type { ChargeId } from '../payments/ledger/pix.js';
import { addDeliveries, type Delivery } from '../store/deliveries.js';
import { insertEvents, type StoredEvent } from '../store/events.js';
import { type IdempotencyRow, insertIdempotencyKeys } from '../store/idempotency.js';
import { insertLinks, updateLinks } from '../store/links.js';
import { addToOutbox, type OutboxRow } from '../store/operator-outbox.js';
import { recheckLater, type StoredPix, savePix } from '../store/pix.js';
import {
  addTerms,
  insertResources,
  insertTerms,
  type Resource,
  saveResources,
  type Terms,
} from '../store/resources.js';
import type { Transaction } from '../store/transaction.js';
import type { PublishedEvent } from './commands.js';

/** What a plan has decided to store. */
export class Changes {
  readonly newResources = new Map<string, Resource>();
  readonly resources = new Map<string, Resource>();
  readonly events: StoredEvent[] = [];
  /** What the answer says of each event. */
  readonly published = new Map<StoredEvent, PublishedEvent>();
  /** For a tenant with filters, the charge or payout as each event shows it. */
  readonly shownPayments = new Map<StoredEvent, object>();
  deliveries: Delivery[] = [];
  /** The deliveries of new events, with what it takes to send them. */
  offers: Claim[] = [];
  /** The terms of new resources and events. */
  readonly firstTerms: Terms[] = [];
  readonly laterTerms: Terms[] = [];
  readonly idempotencyKeys: IdempotencyRow[] = [];
  readonly newLinks = new Map<string, Link>();
  readonly links = new Map<string, Link>();
  readonly pix = new Map<string, StoredPix>();
  readonly referencesToRecheck = new Set<string>();
  readonly chargesToRecheck: ChargeId[] = [];
  readonly outbox: OutboxRow[] = [];

  save(transaction: Transaction): void {
    // First, because this is where a transaction learns that it has lost a race.
    insertLinks(transaction, [...this.newLinks.values()]);
    insertResources(transaction, [...this.newResources.values()]);
    insertEvents(transaction, this.events);
    addDeliveries(transaction, this.deliveries);
    insertTerms(transaction, this.firstTerms);
    insertIdempotencyKeys(transaction, this.idempotencyKeys);
    // PostgreSQL gets one statement for writes to different tables, so the second write to each comes after all the first.
    saveResources(transaction, [...this.resources.values()]);
    addTerms(transaction, this.laterTerms);
    updateLinks(transaction, [...this.links.values()]);
    savePix(transaction, [...this.pix.values()]);
    recheckLater(transaction, [...this.referencesToRecheck], this.chargesToRecheck);
    addToOutbox(transaction, this.outbox);
  }
}
