import type { Delivery, DeliveryChange } from '../../store/deliveries.js';
import type { DueDelivery } from '../../store/queue.js';
import type { Transaction } from '../../store/transaction.js';
import type { Endpoint, Tenant } from '../tenant-cache.js';

export interface Verdict {
  admitted: DueDelivery[];
  /** Those that now have a later due time. Any other that is not admitted stays due. */
  postponed?: DeliveryChange[];
  /** How long the whole lane should wait before it asks again. */
  pauseMs?: number;
}

/** A delivery whose outcome has just been saved, in its new state. */
export interface Ended {
  delivery: Delivery;
  /** When its attempt ended, if it made one. */
  answeredAt?: number;
}

/**
 * An endpoint option that decides which due deliveries may leave. Both steps run under the tenant's lock, so what a
 * gate reads from the database holds for all servers. Waiting at a gate uses no attempt.
 */
export interface Gate {
  isOn(endpoint: Endpoint): boolean;
  admit(transaction: Transaction, tenant: Tenant, lane: number, due: DueDelivery[]): Promise<Verdict>;
  afterOutcomes(transaction: Transaction, tenant: Tenant, ofLane: Ended[]): Promise<void> | void;
}
