import { groupBy } from '../core/collections.js';
import { passedOnData } from '../dialects/scrub.js';
import { chargeTerm, idText } from '../payments/search-terms.js';
import type { Reader } from '../store/driver.js';
import { eventsInBatches, type StoredEvent } from '../store/events.js';
import { eachRowOnce, type Resource, type ResourceRef, type RowRef, refOf } from '../store/resources.js';
import { targetsOfTerms } from '../store/timeline.js';
import { resourceName } from './commands.js';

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

/** By the name of each payment that is a charge, stored or not: the events whose `data.charge_id` names it. */
export async function passedOnNaming(reader: Reader, payments: ResourceRef[]): Promise<Map<string, PassedOnEvent[]>> {
  const terms = payments.flatMap(({ tenant, kind, id }) => (kind === 'charge' ? { tenant, term: chargeTerm(id) } : []));
  // A test charge and a live one can have the same id, and so the same targets.
  const targets = eachRowOnce(await targetsOfTerms(reader, terms, MAX_MATCHES));
  return groupBy(await passedOnAmong(reader, targets), ({ tenant, test, chargeId = '' }) =>
    resourceName({ tenant, test, kind: 'charge', id: chargeId }),
  );
}

export async function passedOnOfCharges(reader: Reader, payments: Resource[]): Promise<Map<Resource, PassedOnEvent[]>> {
  const found = await passedOnNaming(reader, payments.map(refOf));
  return new Map(payments.map((each) => [each, found.get(resourceName(refOf(each))) ?? []]));
}
