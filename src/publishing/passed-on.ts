import { groupBy } from '../core/collections.js';
import { passedOnData } from '../dialects/scrub.js';
import { chargeTerm, idText } from '../payments/search-terms.js';
import type { Reader } from '../store/driver.js';
import { eventsInBatches, type StoredEvent } from '../store/events.js';
import { eachRowOnce, type Resource, type RowRef } from '../store/resources.js';
import { targetsOfTerms } from '../store/timeline.js';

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

/** For each of the payments that is a charge: the events whose `data.charge_id` names it, also those that came before it. */
export async function passedOnOfCharges(reader: Reader, payments: Resource[]): Promise<Map<Resource, PassedOnEvent[]>> {
  const charges = payments.filter(({ payment }) => payment.kind === 'charge');
  const terms = charges.map(({ tenant, payment }) => ({ tenant, term: chargeTerm(payment.state.id) }));
  // A test charge and a live one can have the same id, and so the same targets.
  const targets = eachRowOnce(await targetsOfTerms(reader, terms, MAX_MATCHES));
  const found = groupBy(await passedOnAmong(reader, targets), (each) => `${each.tenant} ${each.test} ${each.chargeId}`);
  return new Map(
    charges.map((each) => [each, found.get(`${each.tenant} ${each.test} ${each.payment.state.id}`) ?? []]),
  );
}
