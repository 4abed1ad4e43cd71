import type { Context } from '../../context.js';
import { WITHHELD_BODY } from '../../dialects/brand.js';
import { type Dialect, DialectFailure, type Rendering } from '../../dialects/dialect.js';
import { isScrubbed, passedOnData, renderedAgain, scrubbedRendering } from '../../dialects/scrub.js';
import { passedOnTerms } from '../../payments/search-terms.js';
import { eraseResponses } from '../../store/attempts.js';
import { deliveriesOfEvents, lockDeliveries } from '../../store/deliveries.js';
import { eventsInBatches, replaceBodies, type StoredEvent, withheldAfter } from '../../store/events.js';
import { addTerms, deleteTerms, type RowRef } from '../../store/resources.js';

type Parts = Pick<Context, 'store' | 'tenantCache'>;

/** Each may have a log of many attempts, with 16 KiB of answer in each. */
const DELIVERIES_IN_STEP = 50;
const WITHHELD_IN_STEP = 100;

/** If the dialect fails, the old body goes all the same. `renderWithheld` tries again. */
function renderedOrWithheld(dialect: Dialect, rendering: Rendering): Rendering {
  try {
    return renderedAgain(dialect, rendering);
  } catch (error) {
    if (!(error instanceof DialectFailure)) throw error;
    return { ...rendering, body: WITHHELD_BODY };
  }
}

async function eraseAnswersTo({ store }: Parts, events: StoredEvent[]): Promise<void> {
  // The operator's own dialect may have copied part of a body into a header.
  const headersToo = events.some(({ renderings }) => renderings[0]?.source !== undefined);
  const eraseSome = (refs: RowRef[]) =>
    store.write(async (transaction) =>
      eraseResponses(transaction, await lockDeliveries(transaction, refs, { inFlightToo: true }), { headersToo }),
    );
  const waiting: RowRef[] = [];
  for (const event of events) {
    waiting.push(...(await deliveriesOfEvents(store.reader, [event])));
    while (waiting.length >= DELIVERIES_IN_STEP) await eraseSome(waiting.splice(0, DELIVERIES_IN_STEP));
  }
  if (waiting.length > 0) await eraseSome(waiting);
}

/**
 * Scrubs the events' bodies, and then the receivers' answers, which may echo them. Queued deliveries stay queued, and
 * go out with the new body. Gives how many bodies held personal data.
 */
export async function eraseEvents(parts: Parts, tenant: number, refs: RowRef[], dryRun: boolean): Promise<number> {
  const { store, tenantCache } = parts;
  const { dialect } = (await tenantCache.current(tenant)).brand;
  let count = 0;
  for await (const events of eventsInBatches(store.reader, refs)) {
    const personal = events.filter((event) => !isScrubbed(event));
    count += personal.length;
    if (dryRun) continue;
    const changed = personal.map((event) => ({
      ...event,
      renderings: event.renderings.map((each) =>
        renderedOrWithheld(dialect, scrubbedRendering(each, event.resource === null)),
      ),
    }));
    if (changed.length > 0) await store.write((transaction) => replaceBodies(transaction, changed));
    await eraseAnswersTo(parts, events);
    // A passed-on event can still be found by the ids that stay in it.
    const terms = events.map((event) => {
      const data = passedOnData(changed.find(({ key }) => key === event.key) ?? event);
      return { tenant, key: event.key, terms: data ? passedOnTerms(data) : [] };
    });
    await store.write((transaction) => {
      deleteTerms(transaction, events);
      addTerms(transaction, terms);
    });
  }
  return count;
}

/** Tries again to render each erased event whose dialect failed. It yields after each batch. */
export async function* renderWithheld({ store, tenantCache }: Parts): AsyncGenerator<void> {
  let refs = await withheldAfter(store.reader, { tenant: 0, key: 0 }, WITHHELD_IN_STEP);
  for (; refs.length > 0; refs = await withheldAfter(store.reader, refs.at(-1) as RowRef, WITHHELD_IN_STEP)) {
    for await (const events of eventsInBatches(store.reader, refs)) {
      const mended: StoredEvent[] = [];
      for (const event of events) {
        const { dialect } = (await tenantCache.current(event.tenant)).brand;
        const renderings = event.renderings.map((each) => renderedOrWithheld(dialect, each));
        if (renderings[0]?.body !== WITHHELD_BODY) mended.push({ ...event, renderings });
      }
      if (mended.length > 0) await store.write((transaction) => replaceBodies(transaction, mended));
      yield;
    }
  }
}
