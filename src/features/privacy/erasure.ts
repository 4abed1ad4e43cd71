import type { Context } from '../../context.js';
import { unique } from '../../core/collections.js';
import { invalid } from '../../core/errors.js';
import { isObject, type JsonObject, parseJson } from '../../core/json.js';
import { cancelled } from '../../delivery/transitions.js';
import { documentTermsOf, scrubbedRendering } from '../../dialects/scrub.js';
import { bareDocument } from '../../payments/documents.js';
import { searchTermsOf, withoutPersonalData } from '../../payments/kinds.js';
import { documentTerm, MANY_DOCUMENTS, searchTerm } from '../../payments/search-terms.js';
import { eraseResponses } from '../../store/attempts.js';
import { changeDeliveries, deliveriesOfEvents, lockDeliveries } from '../../store/deliveries.js';
import { eventsByKey, replaceBodies, type StoredEvent } from '../../store/events.js';
import { erasePix, invalidPixOfTxids, pixMentioning, pixOfTxids } from '../../store/pix.js';
import {
  deleteTerms,
  eventRefsOf,
  liveTxidsOf,
  medCasesOfCharges,
  type Resource,
  type RowRef,
  resourcesById,
  resourcesByKey,
  saveScrubbedResources,
  termTargets,
} from '../../store/resources.js';
import type { Transaction } from '../../store/transaction.js';

interface Erased {
  resources: number;
  events: number;
  cancelledDeliveries: number;
  pix: number;
}

interface Found {
  resources: Resource[];
  passedOn: StoredEvent[];
}

type Find = (transaction: Transaction) => Promise<Found>;

const CHUNK = 100;

const byKey = <Row extends RowRef>(rows: Row[]): Row[] => [...new Map(rows.map((row) => [row.key, row])).values()];

async function eraseEvents(
  transaction: Transaction,
  events: StoredEvent[],
): Promise<Pick<Erased, 'events' | 'cancelledDeliveries'>> {
  const changedNames = new Map<number, string[]>();
  const changed = events.flatMap((event) => {
    const scrubbed = {
      ...event,
      renderings: event.renderings.map((each) => scrubbedRendering(each, event.resource === null)),
    };
    const names = scrubbed.renderings
      .filter(({ body }, at) => body !== event.renderings[at]?.body)
      .map(({ name }) => name);
    changedNames.set(event.key, names);
    return names.length > 0 ? [scrubbed] : [];
  });
  const deliveries = await deliveriesOfEvents(transaction, events);
  const holding = deliveries.filter(
    ({ event, name, dueAt }) => dueAt !== null && changedNames.get(event)?.includes(name),
  );
  // One in flight loses its lease, so that its answer, which may echo the data, is never stored.
  const queued = (await lockDeliveries(transaction, holding, { inFlightToo: true })).filter(
    ({ dueAt }) => dueAt !== null,
  );
  changeDeliveries(
    transaction,
    queued.map((before) => ({ before, after: cancelled(before, transaction.now, 'DATA_ERASED') })),
  );
  replaceBodies(transaction, changed);
  eraseResponses(transaction, deliveries);
  return { events: changed.length, cancelledDeliveries: queued.length };
}

async function eraseFound(transaction: Transaction, tenant: number, find: Find): Promise<Erased> {
  await transaction.lockTenants([tenant]);
  const found = await find(transaction);
  const resources = byKey([...found.resources, ...(await medCasesOfCharges(transaction, found.resources))]);
  const txids = unique(resources.flatMap(liveTxidsOf));
  const [events, ...pix] = await Promise.all([
    eventsByKey(transaction, resources.flatMap(eventRefsOf)),
    pixOfTxids(transaction, txids),
    invalidPixOfTxids(transaction, txids),
  ]);
  const counts = await eraseEvents(transaction, [...events, ...found.passedOn]);
  saveScrubbedResources(
    transaction,
    resources.map((resource) => ({ ...resource, payment: withoutPersonalData(resource.payment), erased: true })),
  );
  deleteTerms(transaction, [...events, ...found.passedOn]);
  erasePix(transaction, pix.flat());
  return {
    resources: resources.length,
    ...counts,
    pix: pix.flat().filter(({ personalAt }) => personalAt !== null).length,
  };
}

/** An event can hold a document that its payment's state has lost: to a later report, or to retention. */
async function findByDocument(transaction: Transaction, targets: RowRef[], term: string): Promise<Found> {
  const candidates = await resourcesByKey(transaction, targets);
  const events = await eventsByKey(transaction, [...targets, ...candidates.flatMap(eventRefsOf)]);
  const holding = events.filter((event) => documentTermsOf(event).includes(term));
  const owners = holding.flatMap(({ tenant, resource }) => (resource === null ? [] : [{ tenant, key: resource }]));
  return {
    resources: [
      ...candidates.filter(({ payment }) => searchTermsOf(payment).includes(term)),
      ...(await resourcesByKey(transaction, owners)),
    ],
    passedOn: holding.filter(({ resource }) => resource === null),
  };
}

/** An id that is only some payment's `external_id` or metadata does not name that payment. */
async function findPassedOn(transaction: Transaction, targets: RowRef[], term: string): Promise<Found> {
  const passedOn = (await eventsByKey(transaction, targets)).filter(({ resource, renderings }) => {
    const { data } = parseJson(renderings[0]?.body ?? '{}') as JsonObject;
    return resource === null && isObject(data) && searchTerm(String(data.id)) === term;
  });
  return { resources: [], passedOn };
}

/** Removes personal fields and `metadata` from every copy, in short transactions. If it is cut off, a repeat finishes it. */
export async function erase(
  { store }: Pick<Context, 'store'>,
  tenant: number,
  { document, resourceIds = [] }: { document?: string; resourceIds?: string[] },
): Promise<Erased> {
  if ((document === undefined) === (resourceIds.length === 0))
    throw invalid('document', 'or resourceIds is required, and not both');
  if (document !== undefined && !/^[0-9A-Z]{6,}$/.test(bareDocument(document)))
    throw invalid('document', 'must be a whole CPF or CNPJ');
  const total: Erased = { resources: 0, events: 0, cancelledDeliveries: 0, pix: 0 };
  const run = async (find: Find) => {
    const erased = await store.write((transaction) => eraseFound(transaction, tenant, find));
    for (const name of Object.keys(total) as (keyof Erased)[]) total[name] += erased[name];
  };

  for (let at = 0; at < resourceIds.length; at += CHUNK) {
    await run(async (transaction) => ({
      resources: await resourcesById(transaction, tenant, resourceIds.slice(at, at + CHUNK)),
      passedOn: [],
    }));
  }
  for (const term of document === undefined ? resourceIds.map(searchTerm) : [documentTerm(document)]) {
    const find = document === undefined ? findPassedOn : findByDocument;
    const entries = new Map([[term, CHUNK]]);
    // Rows with more documents than the index holds are slow to read, so each has a transaction to itself.
    if (document !== undefined) entries.set(MANY_DOCUMENTS, 1);
    for (const [entry, chunk] of entries) {
      let targets = await termTargets(store.reader, tenant, entry, chunk);
      for (; targets.length > 0; targets = await termTargets(store.reader, tenant, entry, chunk, targets.at(-1)?.key))
        await run((transaction) => find(transaction, targets, term));
    }
  }
  if (document !== undefined) {
    const pix = (await pixMentioning(store.reader, bareDocument(document))).filter(
      (each) => each.tenant === null || each.tenant === tenant,
    );
    await store.write((transaction) => erasePix(transaction, pix));
    total.pix += pix.length;
  }
  await store.purge();
  return total;
}
