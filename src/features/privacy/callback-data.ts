import { gunzipSync } from 'node:zlib';
import { Pace } from '../../core/pace.js';
import { runOnBody } from '../../providers/body-tasks.js';
import { bytesOfBody, type CallbackRow, listCallbacks, saveErasedBodies } from '../../store/callbacks.js';
import type { Reader } from '../../store/driver.js';
import type { StoredPix } from '../../store/pix.js';
import { liveTxidsOf, type Resource } from '../../store/resources.js';
import type { Store } from '../../store/store.js';

// A kept callback belongs to no tenant, and its format may be unknown, so it is found by searching its text.

const STEP = { callbacks: 100, bytes: 1024 * 1024 };
/** A shorter id, such as "7", is a word of nearly every body. */
const MIN_ID_LENGTH = 6;

const MAX_UNPACKED_BYTES = 8 * 1024 * 1024;

/** A body that came gzipped is kept as it came, and the people in it must still be found. */
export function textOfCallback(callback: CallbackRow): string {
  const bytes = bytesOfBody(callback);
  try {
    if (callback.bodyEncoding === 'base64')
      return gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_BYTES }).toString();
  } catch {
    // It is some other bytes, such as Latin-1 text.
  }
  return new TextDecoder().decode(bytes);
}

/** The ids by which a callback can be about these payments and Pix. */
export function idsKnownToProviders(payments: Resource[], pix: StoredPix[]): string[] {
  const references = payments.map(({ test, payment }) =>
    !test && 'provider_reference' in payment.state ? payment.state.provider_reference : undefined,
  );
  const ids = [
    ...payments.flatMap(liveTxidsOf),
    ...references,
    ...pix.flatMap(({ id, endToEndId }) => [id, endToEndId]),
  ];
  return ids.flatMap((id) => (id && id.length >= MIN_ID_LENGTH ? [id] : []));
}

/** The callbacks that are not yet erased and hold any of these ids or bare documents, a few at a time. */
export async function* callbacksMentioning(reader: Reader, words: ReadonlySet<string>): AsyncGenerator<CallbackRow[]> {
  if (words.size === 0) return;
  const pace = new Pace();
  let beforeKey: number | undefined;
  do {
    const page = await listCallbacks(reader, { erased: false, beforeKey, limit: STEP.callbacks }, STEP.bytes);
    let found: CallbackRow[] = [];
    let searched = 0;
    for (const callback of page.rows) {
      const text = textOfCallback(callback);
      if (await runOnBody('mentions', text, words)) found.push(callback);
      await pace.after(text.length);
      searched += text.length;
      // Unpacked, a page can be far longer than it is stored.
      if (searched < STEP.bytes) continue;
      if (found.length > 0) yield found;
      [found, searched] = [[], 0];
    }
    if (found.length > 0) yield found;
    beforeKey = page.nextKey;
  } while (beforeKey !== undefined);
}

export async function eraseCallbacks(store: Store, callbacks: CallbackRow[]): Promise<void> {
  const pace = new Pace();
  const bodies: Parameters<typeof saveErasedBodies>[1] = [];
  for (const callback of callbacks) {
    const text = textOfCallback(callback);
    bodies.push({ id: callback.id, bodyEncoding: 'utf8', body: await runOnBody('scrub', text) });
    await pace.after(text.length);
  }
  await store.write((transaction) => saveErasedBodies(transaction, bodies));
}
