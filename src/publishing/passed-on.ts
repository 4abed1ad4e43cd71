import { passedOnData } from '../dialects/scrub.js';
import { chargeTerm, idText } from '../payments/search-terms.js';
import type { Reader } from '../store/driver.js';
import { eventsInBatches, type StoredEvent } from '../store/events.js';
import { type Resource, type RowRef, termTargets } from '../store/resources.js';

// Finds passed-on events by the ids in their data. They have no state, so their search terms point at the events themselves.

export interface PassedOnEvent extends RowRef {
  id: string;
  type: string;
  test: boolean;
  dataId?: string;
  externalId?: string;
  chargeId?: string;
}

/** A search looks at the newest events that match. */
const MAX_MATCHES = 100;

function summaryOf(event: StoredEvent): PassedOnEvent | undefined {
  const data = passedOnData(event);
  if (!data) return undefined;
  const { tenant, key, id, test, renderings } = event;
  const [dataId, externalId, chargeId] = [data.id, data.external_id, data.charge_id].map(idText);
  return { tenant, key, id, test, type: renderings[0]?.name ?? '', dataId, externalId, chargeId };
}

/** Those of the rows that are passed-on events, oldest first. */
export async function passedOnAmong(reader: Reader, refs: RowRef[]): Promise<PassedOnEvent[]> {
  const found: PassedOnEvent[] = [];
  for await (const events of eventsInBatches(reader, refs))
    found.push(...events.flatMap((each) => summaryOf(each) ?? []));
  return found.sort((a, b) => a.key - b.key);
}

/** The events whose `data.charge_id` names this payment, also those that came before it. */
export async function passedOnOfCharge(reader: Reader, { tenant, test, payment }: Resource): Promise<PassedOnEvent[]> {
  if (payment.kind !== 'charge') return [];
  const found = await passedOnAmong(
    reader,
    await termTargets(reader, tenant, chargeTerm(payment.state.id), MAX_MATCHES),
  );
  return found.filter((event) => event.test === test && event.chargeId === payment.state.id);
}
