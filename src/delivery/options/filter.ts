import { unique } from '../../core/collections.js';
import { timeOfKey } from '../../core/ids.js';
import { isObject, type JsonObject, parseJson, RawJson, toJson } from '../../core/json.js';
import { USUAL_STATUS } from '../../payments/facts.js';
import { summaryOf, viewOf } from '../../payments/kinds.js';
import type { Delivery } from '../../store/deliveries.js';
import type { Reader } from '../../store/driver.js';
import type { StoredEvent } from '../../store/events.js';
import { findResources, type Resource, resourcesByKey } from '../../store/resources.js';
import type { Endpoint, Tenant } from '../tenant-cache.js';

/** By an event's key, the public fields of its payment. An event without a payment has no entry. */
export type FilterSubjects = Map<number, JsonObject>;

function textAt(fields: JsonObject, path: string[]): string | undefined {
  let value: unknown = fields;
  for (const name of path) value = isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
  if (value instanceof RawJson) return value.text;
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

/**
 * `filter`: whether the payment has one of the listed values at each path. A path whose top-level field is not known
 * passes. A `charge.paid` can be reported before its `metadata`, and withholding it would lose a sale.
 */
export function passesFilter({ options }: Endpoint, fields: JsonObject | undefined): boolean {
  if (!options.filter || !fields) return true;
  return Object.entries(options.filter).every(([path, values]) => {
    const names = path.split('.');
    if (fields[names[0] as string] == null) return true;
    const text = textAt(fields, names);
    return text !== undefined && values.includes(text);
  });
}

/** A delivery that was made under its endpoint's present filter has passed it, whatever has become of its payment since. */
export const hasPassedFilter = ({ options }: Endpoint, { key }: Delivery): boolean =>
  timeOfKey(key) > (options.filterSince ?? Infinity);

/** A view holds `metadata` as text, which paths could not reach into. */
export const subjectOf = (view: object): JsonObject => parseJson(toJson(view)) as JsonObject;

function statusAtEvent({ events }: Resource, eventKey: number): string | undefined {
  const [fact = '', announced] = Object.entries(events).find(([, { key }]) => key === eventKey) ?? [];
  return announced?.status ?? USUAL_STATUS[fact];
}

/**
 * What filters see of these events: each one's payment as it is now, with the status that it had then. A MED case
 * follows its charge. `unsaved` are payments that this transaction has changed.
 */
export async function filterSubjects(
  reader: Reader,
  tenant: Tenant,
  events: Pick<StoredEvent, 'key' | 'resource'>[],
  unsaved: Resource[] = [],
): Promise<FilterSubjects> {
  if (!tenant.hasFilters) return new Map();
  const payments = new Map(unsaved.map((resource) => [resource.key, resource]));
  const missing = unique(events.flatMap(({ resource }) => resource ?? [])).filter((key) => !payments.has(key));
  const refs = missing.map((key) => ({ tenant: tenant.key, key }));
  for (const resource of await resourcesByKey(reader, refs)) payments.set(resource.key, resource);

  const chargeRefs = [...payments.values()].flatMap(({ test, payment }) => {
    const id = summaryOf(payment).chargeId;
    return id ? { tenant: tenant.key, test, kind: 'charge' as const, id } : [];
  });
  const charges = new Map(
    [...(await findResources(reader, chargeRefs)), ...unsaved]
      .filter(({ payment }) => payment.kind === 'charge')
      .map((charge) => [`${charge.test}:${charge.payment.state.id}`, charge]),
  );
  const subjects: FilterSubjects = new Map();
  for (const { key, resource } of events) {
    const own = payments.get(resource ?? 0);
    const subject =
      own?.payment.kind === 'med_case' ? charges.get(`${own.test}:${summaryOf(own.payment).chargeId}`) : own;
    if (!subject) continue;
    const view = viewOf(subject.payment);
    subjects.set(key, subjectOf({ ...view, status: statusAtEvent(subject, key) ?? view.status }));
  }
  return subjects;
}
