import type { Context } from '../../context.js';
import type { Actor } from '../../core/actor.js';
import { encodeCursor, requireCursor } from '../../core/cursor.js';
import { sha256, timeOfKey } from '../../core/ids.js';
import { RawJson, toJson } from '../../core/json.js';
import { PageBudget } from '../../core/page.js';
import { isoTime } from '../../core/time.js';
import { payloadOf } from '../../dialects/brand.js';
import { definitelyDiffer } from '../../payments/documents.js';
import { RESOURCE_KINDS, viewOf } from '../../payments/kinds.js';
import { runOnBody } from '../../providers/body-tasks.js';
import { pixView } from '../../publishing/pix-view.js';
import { attemptsOf } from '../../store/attempts.js';
import { recordAudit } from '../../store/audit.js';
import { deliveriesOfEvents } from '../../store/deliveries.js';
import type { Reader } from '../../store/driver.js';
import { eventsInBatches, type StoredEvent } from '../../store/events.js';
import type { StoredPix } from '../../store/pix.js';
import { callbacksMentioning, idsKnownToProviders, textOfCallback } from './callback-data.js';
import { checkedDocument, eventsAbout, findByDocument, tenantsOfDocument, withMedCases } from './find.js';
import { pixAbout, pixOfDocument } from './pix-data.js';

type Parts = Pick<Context, 'store' | 'tenantCache' | 'config'>;

export const EXPORT_KINDS = [...RESOURCE_KINDS, 'event', 'answer', 'pix', 'callback'] as const;

interface Item {
  kind: (typeof EXPORT_KINDS)[number];
  tenant: string | null;
  id: string;
  content: RawJson;
}

const item = (kind: Item['kind'], tenant: string | null, id: string, content: object): Item => ({
  kind,
  tenant,
  id,
  content: new RawJson(toJson(content)),
});

/** The event under each of its names, and the receivers' answers to it. */
async function* itemsOfEvent(reader: Reader, tenant: string, event: StoredEvent): AsyncGenerator<Item> {
  const { id, key, test, renderings } = event;
  for (const { name, body, source } of renderings) {
    const content = { type: name, test, createdAt: isoTime(timeOfKey(key)), payload: payloadOf(body) };
    yield item('event', tenant, id, { ...content, source: source && new RawJson(source) });
  }
  for (const delivery of await deliveriesOfEvents(reader, [event])) {
    const positions = Array.from({ length: delivery.logged }, (_, at) => at + 1);
    if (positions.length === 0) continue;
    for (const { position, createdAt, responseBody } of await attemptsOf(reader, delivery, positions)) {
      if (responseBody)
        yield item('answer', tenant, `${delivery.id}.${position}`, {
          eventId: id,
          createdAt: isoTime(createdAt),
          responseBody,
        });
    }
  }
}

/** All that is stored about a person, in a steady order. A record that is reached in two ways comes twice. */
async function* itemsOf(
  { store: { reader }, tenantCache }: Parts,
  document: string,
  only?: number,
): AsyncGenerator<Item> {
  // A dispute's callback may have the payer's name and phone number, but name only the Pix.
  const words = new Set([document]);
  async function pixItem(pix: StoredPix): Promise<Item> {
    for (const id of idsKnownToProviders([], [pix])) words.add(id);
    const tenant = pix.tenant === null ? undefined : (await tenantCache.current(pix.tenant)).id;
    return item('pix', tenant ?? null, pix.id, pixView(pix, tenant));
  }
  for (const key of only === undefined ? await tenantsOfDocument(reader, document) : [only]) {
    const { id: tenant } = await tenantCache.current(key);
    for await (const found of findByDocument(reader, key, document)) {
      // A former payment's state may be about somebody else by now, so only its events that name the person are given.
      const payments = await withMedCases(reader, found.payments);
      for (const { payment, test } of payments)
        yield item(payment.kind, tenant, payment.state.id, { ...viewOf(payment), test });
      for await (const events of eventsInBatches(reader, [...found.events, ...(await eventsAbout(reader, payments))]))
        for (const event of events) yield* itemsOfEvent(reader, tenant, event);
      for (const payment of payments) {
        const all = await pixAbout(reader, [payment]);
        // Whoever else paid the person's charge is another person. A masked payer may be either.
        const own = all.filter(({ payerDocument }) => !payerDocument || !definitelyDiffer(document, payerDocument));
        for (const pix of own) yield pixItem(pix);
        // A txid is also in the callback of whoever paid it, so it counts only once that is known to be the person alone.
        if (own.length > 0 && own.length === all.length)
          for (const id of idsKnownToProviders([payment], [])) words.add(id);
      }
    }
  }
  for (const pix of await pixOfDocument(reader, document, only)) yield pixItem(pix);
  for await (const callbacks of callbacksMentioning(reader, words)) {
    for (const callback of callbacks) {
      const { id, key, provider } = callback;
      const body = await runOnBody('keepItemsAbout', textOfCallback(callback), words);
      yield item('callback', null, id, { provider, receivedAt: isoTime(timeOfKey(key)), body });
    }
  }
}

/** LGPD's right of access. The cursor counts the items of earlier pages. */
export async function exportPersonalData(
  parts: Parts,
  actor: Actor,
  request: { document: string; tenant?: number; cursor?: string },
) {
  const { tenant } = request;
  const document = checkedDocument(request.document);
  const given = requireCursor(request.cursor) ?? 0;
  await parts.store.write((transaction) =>
    recordAudit(transaction, actor, { action: 'personal_data.exported', tenant: tenant ?? null, target: null }),
  );
  const budget = new PageBudget(parts.config.limits.pageBytes);
  const seen = new Set<string>();
  const data: Item[] = [];
  for await (const each of itemsOf(parts, document, tenant)) {
    const name = sha256(toJson(each));
    if (seen.has(name) || seen.add(name).size <= given) continue;
    if (!budget.takes(each)) return { data, nextCursor: encodeCursor(given + data.length) };
    data.push(each);
  }
  return { data, nextCursor: null };
}
