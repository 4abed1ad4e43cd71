import { present } from '../core/collections.js';
import { timeOfKey } from '../core/ids.js';
import { SECOND_MS } from '../core/time.js';
import type { LedgerDraft } from '../payments/ledger/draft.js';
import { referenceIn } from '../payments/ledger/links.js';
import type { Pix } from '../payments/ledger/pix.js';
import { standingOf, troubleOf } from '../payments/ledger/standing.js';
import type { StoredPix } from '../store/pix.js';
import { addOperatorEvent, type PlanContext } from './plan-context.js';

// Stores what the ledger has decided about Pix and links, and raises the alert of each Pix that opens.

function alertAbout(context: PlanContext, pix: StoredPix): void {
  const { provider, txid, amount, chargeId, reason } = pix;
  const data = { provider, endToEndId: pix.endToEndId ?? pix.id, txid, amount };
  if (pix.alerted === 'unmatched') addOperatorEvent(context, 'pix.unmatched', data);
  else if (pix.invalid)
    addOperatorEvent(context, 'pix.invalid', { ...data, id: pix.id, endToEndId: pix.endToEndId, reason });
  else {
    const tenant = pix.tenant === null ? null : present(context.snapshot.tenants.get(pix.tenant), 'A tenant').id;
    addOperatorEvent(context, 'pix.held', { ...data, tenant, chargeId, reason });
  }
}

function keepPix(context: PlanContext, pix: Pix): void {
  const { snapshot, changes, keys, config } = context;
  const before = snapshot.pix.get(pix.id);
  const standing = standingOf(pix);
  const trouble = troubleOf(standing);
  // A callback often comes just before its charge's report, so an unmatched Pix gets a moment before it is alerted about.
  const alertAt = timeOfKey(pix.key) + config.alerts.unmatchedAfterSeconds * SECOND_MS;
  const waits = trouble === 'unmatched' && before?.alerted !== trouble && keys.now < alertAt;
  const isPersonal = Boolean(pix.payerDocument || pix.payerName || pix.message || pix.raw);
  const stored: StoredPix = Object.assign({}, before, pix, standing, {
    personalAt: isPersonal ? (before?.personalAt ?? keys.now) : null,
    checkAt: waits ? alertAt : null,
    alerted: waits ? null : trouble,
  });
  if (before && JSON.stringify(before) === JSON.stringify(stored)) return;
  snapshot.pix.set(pix.id, stored);
  changes.pix.set(pix.id, stored);
  if (stored.alerted && stored.alerted !== before?.alerted) alertAbout(context, stored);
}

export function keepPixAndLinks(context: PlanContext, draft: LedgerDraft): void {
  const { snapshot, changes } = context;
  for (const [name, link] of draft.changedLinks) {
    const isNew = changes.newLinks.has(name) || snapshot.links.get(name) === undefined;
    (isNew ? changes.newLinks : changes.links).set(name, link);
    snapshot.links.set(name, link);
  }
  for (const pix of draft.changedPix.values()) keepPix(context, pix);
  for (const { name } of draft.crowdedLinks) changes.referencesToRecheck.add(referenceIn(name));
  for (const { tenant, id, hasStalePix } of draft.charges.values())
    if (hasStalePix) changes.chargesToRecheck.push({ tenant, id });
}
