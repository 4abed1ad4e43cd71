import { mentions, scrubbedBody } from '../../providers/scrub.js';
import { bytesOfBody, type CallbackRow, listCallbacks, saveErasedBodies } from '../../store/callbacks.js';
import type { Reader } from '../../store/driver.js';
import type { StoredPix } from '../../store/pix.js';
import { liveTxidsOf, type Resource } from '../../store/resources.js';
import type { Transaction } from '../../store/transaction.js';

// A kept callback belongs to no tenant, and its format may be unknown, so it is found by searching its text.

const STEP = { callbacks: 100, bytes: 1024 * 1024 };
/** A shorter id, such as "7", is a word of nearly every body. */
const MIN_ID_LENGTH = 6;

export const textOfCallback = (callback: CallbackRow): string => new TextDecoder().decode(bytesOfBody(callback));

/** The ids by which a callback can be about these payments and Pix. */
export function idsKnownToProviders(payments: Resource[], pix: StoredPix[]): string[] {
  const references = payments.map(({ test, payment }) =>
    test || payment.kind === 'med_case' ? undefined : payment.state.provider_reference,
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
  let beforeKey: number | undefined;
  do {
    const page = await listCallbacks(reader, { erased: false, beforeKey, limit: STEP.callbacks }, STEP.bytes);
    const found = page.rows.filter((callback) => mentions(textOfCallback(callback), words));
    if (found.length > 0) yield found;
    beforeKey = page.nextKey;
  } while (beforeKey !== undefined);
}

export function eraseCallbacks(transaction: Transaction, callbacks: CallbackRow[]): void {
  saveErasedBodies(
    transaction,
    callbacks.map((each) => ({ id: each.id, bodyEncoding: 'utf8', body: scrubbedBody(textOfCallback(each)) })),
  );
}
