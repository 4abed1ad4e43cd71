import type { Context } from '../../context.js';
import { ApiError } from '../../core/errors.js';
import { MINUTE_MS } from '../../core/time.js';
import { chargesToExpire, postponeExpiries } from '../../store/resources.js';

const EXPIRY_BATCH = 500;

/** Expires one batch of the charges whose time has passed. Tells whether there may be more. */
export async function expireCharges({ store, clock, publisher }: Context): Promise<boolean> {
  const due = await chargesToExpire(store.reader, clock.now(), EXPIRY_BATCH);
  const results = await Promise.all(
    due.map(({ bytes, ...charge }) => publisher.submit({ action: 'expire', tenant: charge.tenant, charge }, bytes)),
  );
  // Left as due, charges that cannot expire would fill each batch, and no other would.
  const failed = due.filter((_, at) => results[at] instanceof ApiError);
  if (failed.length > 0)
    await store.write((transaction) => postponeExpiries(transaction, failed, transaction.now + MINUTE_MS));
  return due.length === EXPIRY_BATCH;
}
