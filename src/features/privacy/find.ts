import { unique } from '../../core/collections.js';
import { invalid } from '../../core/errors.js';
import { documentTermsOf, isScrubbed, passedOnData } from '../../dialects/scrub.js';
import { bareDocument } from '../../payments/documents.js';
import { searchTermsOf } from '../../payments/kinds.js';
import { chargeTerm, documentTerm, idText, MANY_DOCUMENTS, searchTerm } from '../../payments/search-terms.js';
import type { Reader } from '../../store/driver.js';
import { eventsInBatches, type StoredEvent } from '../../store/events.js';
import {
  eachRowOnce,
  eventRefsOf,
  medCasesOfCharges,
  type Resource,
  type RowRef,
  resourcesById,
  resourcesByKey,
  tenantsWithTerm,
  termTargets,
} from '../../store/resources.js';

// Finds what a tenant stores about a person, a little at a time. An erasure deletes search terms last, and what is
// half erased is still found here, so repeating an erasure that was cut off finishes it.

export interface Found {
  /** Payments whose state is about the person. */
  payments: Resource[];
  /** Payments whose state has lost the document, to a later report or to retention, while an event still holds it. */
  formerPayments: Resource[];
  /** Passed-on events, and those events of `formerPayments` that hold the document. */
  events: RowRef[];
}

/** A payment's record can be hundreds of kilobytes. */
const STEP = 20;

export function checkedDocument(typed: string): string {
  const document = bareDocument(typed);
  if (!/^[0-9A-Z]{6,}$/.test(document)) throw invalid('document', 'must be a whole CPF or CNPJ');
  return document;
}

async function* targetsOf(reader: Reader, tenant: number, term: string, step = STEP): AsyncGenerator<RowRef[]> {
  let targets = await termTargets(reader, tenant, term, step);
  for (; targets.length > 0; targets = await termTargets(reader, tenant, term, step, targets.at(-1)?.key))
    yield targets;
}

/** Rows with more documents than the index holds may have any document. They are slow to read, so they come singly. */
async function* targetsOfDocument(reader: Reader, tenant: number, term: string): AsyncGenerator<RowRef[]> {
  yield* targetsOf(reader, tenant, term);
  yield* targetsOf(reader, tenant, MANY_DOCUMENTS, 1);
}

/** The tenants that may store something about the document. */
export async function tenantsOfDocument(reader: Reader, document: string): Promise<number[]> {
  const found = await Promise.all(
    [documentTerm(document), MANY_DOCUMENTS].map((term) => tenantsWithTerm(reader, term)),
  );
  return unique(found.flat());
}

/** Only a term's hash is stored, so each event that it points to is checked. The bodies are not kept. */
async function eventsWhere(reader: Reader, refs: RowRef[], test: (event: StoredEvent) => boolean) {
  const found: (RowRef & { resource: number | null })[] = [];
  for await (const events of eventsInBatches(reader, refs))
    found.push(...events.filter(test).map(({ tenant, key, resource }) => ({ tenant, key, resource })));
  return found;
}

export async function* findByDocument(
  reader: Reader,
  tenant: number,
  document: string,
  { halfErasedToo = false } = {},
): AsyncGenerator<Found> {
  const term = documentTerm(document);
  const isAbout = ({ payment, erased }: Resource) => (halfErasedToo && erased) || searchTermsOf(payment).includes(term);
  for await (const targets of targetsOfDocument(reader, tenant, term)) {
    const candidates = await resourcesByKey(reader, targets);
    const events = await eventsWhere(
      reader,
      [...targets, ...candidates.filter((each) => !isAbout(each)).flatMap(eventRefsOf)],
      (event) =>
        documentTermsOf(event).includes(term) || (halfErasedToo && event.resource === null && isScrubbed(event)),
    );
    const ownerKeys = new Set(events.flatMap(({ resource }) => resource ?? []));
    const owners = await resourcesByKey(
      reader,
      [...ownerKeys].map((key) => ({ tenant, key })),
    );
    yield {
      payments: [...candidates, ...owners].filter(isAbout),
      formerPayments: owners.filter((each) => !isAbout(each)),
      events,
    };
  }
}

/** An id that is only some payment's `external_id` or metadata does not name that payment. */
export async function* findByIds(reader: Reader, tenant: number, ids: string[]): AsyncGenerator<Found> {
  for (let at = 0; at < ids.length; at += STEP)
    yield { payments: await resourcesById(reader, tenant, ids.slice(at, at + STEP)), formerPayments: [], events: [] };
  for (const term of ids.map(searchTerm)) {
    for await (const targets of targetsOf(reader, tenant, term)) {
      const hasId = (event: StoredEvent) => {
        const data = passedOnData(event);
        return (
          data !== undefined && (data.id === undefined ? isScrubbed(event) : searchTerm(idText(data.id) ?? '') === term)
        );
      };
      yield { payments: [], formerPayments: [], events: await eventsWhere(reader, targets, hasId) };
    }
  }
}

/** The payments with their MED cases, each once. */
export async function withMedCases(reader: Reader, payments: Resource[]): Promise<Resource[]> {
  return eachRowOnce([...payments, ...(await medCasesOfCharges(reader, payments))]);
}

/** The payments' own events, and the passed-on ones whose `charge_id` names one of them. */
export async function eventsAbout(reader: Reader, payments: Resource[]): Promise<RowRef[]> {
  const refs = payments.flatMap(eventRefsOf);
  for (const { tenant, test, payment } of payments.filter((each) => each.payment.kind === 'charge')) {
    const { id } = payment.state;
    const namesIt = (event: StoredEvent) => {
      const data = event.test === test ? passedOnData(event) : undefined;
      return data !== undefined && (idText(data.charge_id) ?? id) === id;
    };
    for await (const targets of targetsOf(reader, tenant, chargeTerm(id)))
      refs.push(...(await eventsWhere(reader, targets, namesIt)));
  }
  return refs;
}
