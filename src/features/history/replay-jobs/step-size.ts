import type { Tenant } from '../../../delivery/tenant-cache.js';
import type { Reader } from '../../../store/driver.js';
import { countInOneBatch } from '../../../store/events.js';

// On SQLite, every other tenant's report waits while a job's step holds the writer. So a step is small in rows and in bytes.

const MAX_ROWS = 200;

/** Each event of a step can read or make a row for every endpoint. */
export const maxEventsInStep = ({ endpoints }: Tenant): number => Math.ceil(MAX_ROWS / Math.max(1, endpoints.size));

/** The first of these events' keys, as many as one step may read with their bodies. */
export async function eventsOfOneStep(reader: Reader, tenant: Tenant, keys: number[]): Promise<number[]> {
  const refs = keys.slice(0, maxEventsInStep(tenant)).map((key) => ({ tenant: tenant.key, key }));
  return keys.slice(0, await countInOneBatch(reader, refs));
}
