import type { Context } from '../../context.js';
import { unique } from '../../core/collections.js';
import { MINUTE_MS } from '../../core/time.js';
import { type Alert, raiseAlerts } from '../../publishing/alerts.js';
import { lockPix, pixToCheck, type StoredPix, txidOwners, updatePix } from '../../store/pix.js';
import { tenantsByKey } from '../../store/tenants.js';

const CHUNK = 200;

/** The Pix as it is after a check. `wasApplied` says that its charge has just seen this revision of it. */
function checked(pix: StoredPix, wasApplied: boolean, now: number): StoredPix {
  if (wasApplied) return { ...pix, checkAt: null, alertedStatus: pix.status === 'held' ? 'held' : pix.alertedStatus };
  // Its charge came during the check, or its wait for one has not run out.
  if (pix.status !== 'unmatched' || (pix.checkAt ?? 0) > now) return pix;
  // A charge's commit can miss a Pix that is committed beside it, so an unmatched one gets a last look later.
  return { ...pix, alertedStatus: 'unmatched', checkAt: pix.alertedStatus === 'unmatched' ? null : now + MINUTE_MS };
}

function alertAbout(
  { id, provider, txid, amount, status, chargeId, reason }: StoredPix,
  tenant: string | undefined,
): Alert {
  const data = { provider, endToEndId: id, txid, amount };
  return status === 'held'
    ? { type: 'pix.held', data: { ...data, tenant, chargeId, reason } }
    : { type: 'pix.unmatched', data };
}

/** Applies stored Pix to their charges, and alerts about those that are held or match none. Safe to repeat. */
export async function checkPix(
  { store, tenantCache, publisher }: Pick<Context, 'store' | 'tenantCache' | 'publisher'>,
  seen: StoredPix[],
): Promise<void> {
  if (seen.length === 0) return;
  const owners = await txidOwners(store.reader, unique(seen.flatMap(({ txid }) => txid ?? [])));
  await publisher.submitAll(
    owners.map(({ tenant, chargeId }) => ({
      action: 'applyPix',
      tenant,
      charge: { tenant, test: false, kind: 'charge', id: chargeId },
    })),
  );
  const applied = new Set<string | null>(owners.map(({ txid }) => txid));
  const revisions = new Map(seen.map(({ id, revision }) => [id, revision]));
  await store.write(async (transaction) => {
    // One that has changed meanwhile is checked by whoever changed it.
    const before = (await lockPix(transaction, [...revisions.keys()])).filter(
      ({ id, revision, checkAt }) => revisions.get(id) === revision && checkAt !== null,
    );
    const after = before.map((pix) => checked(pix, applied.has(pix.txid), transaction.now));
    updatePix(
      transaction,
      after.filter((pix, at) => pix !== before[at]),
    );
    const alarming = after.filter(({ alertedStatus }, at) => alertedStatus !== before[at]?.alertedStatus);
    const tenants = await tenantsByKey(transaction, unique(alarming.flatMap(({ tenant }) => tenant ?? [])));
    await raiseAlerts(
      transaction,
      tenantCache,
      alarming.map((pix) => alertAbout(pix, tenants.find(({ key }) => key === pix.tenant)?.id)),
    );
  });
}

/** Tells whether more may be due. */
export async function checkDuePix(context: Context): Promise<boolean> {
  const due = await pixToCheck(context.store.reader, context.clock.now(), CHUNK);
  await checkPix(context, due);
  return due.length === CHUNK;
}
