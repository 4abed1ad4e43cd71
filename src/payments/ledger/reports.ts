import { conflict } from '../../core/errors.js';
import { type ChargeReport, decideObserved, observeReport, pixNamedIn } from '../charge.js';
import { txidOf } from '../charge-details.js';
import type { ChargeState } from '../charge-state.js';
import type { Decision } from '../facts.js';
import type { PayoutState } from '../payout.js';
import type { ChargeData, PayoutData } from '../schemas.js';
import type { LedgerDraft } from './draft.js';
import { type Claim, clashes, pixName, referenceName } from './links.js';
import type { ChargeId } from './pix.js';

// Enters the operator's reports about live payments, which claim the names that callbacks find them by.

/** The names that a report may claim. Those that its charge already has are left out, so most reports read few or none. */
export function namesClaimedBy(known: ChargeState | undefined, { type, data }: Omit<ChargeReport, 'at'>): string[] {
  const { pix, provider_id = known?.provider_id, provider_reference = known?.provider_reference } = data;
  const hasNewReceiver = provider_id !== known?.provider_id || (pix?.key ?? known?.pixKey) !== known?.pixKey;
  const names = hasNewReceiver && known?.txids ? known.txids.map(referenceName) : [];
  const txid = txidOf(pix);
  if (txid && !known?.txids?.includes(txid)) names.push(referenceName(txid));
  if (provider_reference && (hasNewReceiver || provider_reference !== known?.provider_reference))
    names.push(referenceName(provider_reference));
  const named = pixNamedIn(type, data);
  if (named && !known?.namedPix?.includes(named)) names.push(pixName(named));
  return names;
}

const claimOf = ({ tenant, id }: ChargeId, as: Claim['as'], provider?: string, key?: string): Claim => ({
  tenant,
  id,
  as,
  provider,
  key,
});

function claimReference(draft: LedgerDraft, reference: string, claim: Claim): void {
  if (draft.link(referenceName(reference))?.claims.some((other) => clashes(other, claim)))
    throw conflict(
      'data.provider_reference',
      `belongs to another ${claim.as === 'payout' ? 'payout' : 'charge'} of this provider`,
    );
  draft.claim(referenceName(reference), claim);
}

function isTxidTaken(draft: LedgerDraft, id: ChargeId, known: ChargeState | undefined, data: ChargeData): boolean {
  const txid = txidOf(data.pix);
  if (!txid || known?.txids?.includes(txid)) return false;
  const claim = claimOf(id, 'txid', data.provider_id ?? known?.provider_id, data.pix?.key ?? known?.pixKey);
  return Boolean(draft.link(referenceName(txid))?.claims.some((other) => clashes(other, claim)));
}

function claimNames(
  draft: LedgerDraft,
  id: ChargeId,
  known: ChargeState | undefined,
  charge: ChargeState,
  { type, data }: ChargeReport,
): void {
  const { provider_id: provider, pixKey: key, provider_reference: reference, txids = [] } = charge;
  const hasNewReceiver = provider !== known?.provider_id || key !== known?.pixKey;
  const claimed = txids.filter((txid) => hasNewReceiver || !known?.txids?.includes(txid));
  for (const txid of claimed) draft.claim(referenceName(txid), claimOf(id, 'txid', provider, key));
  if (reference && (hasNewReceiver || reference !== known?.provider_reference)) {
    claimReference(draft, reference, claimOf(id, 'reference', provider, key));
    claimed.push(reference);
  }
  for (const name of claimed) {
    const ending = draft.link(referenceName(name))?.ending;
    if (ending && (!provider || provider === ending.provider)) charge.ending ??= ending.type;
  }
  const named = pixNamedIn(type, data);
  if (!named || known?.namedPix?.includes(named)) return;
  if (type === 'charge.refunded') draft.claim(pixName(named), claimOf(id, 'refund'));
  else if (charge.namedPix?.includes(named)) draft.claim(pixName(named), claimOf(id, 'payment'));
}

/** Enters a report about a live charge, and settles every charge that it concerns. */
export function enterChargeReport(
  draft: LedgerDraft,
  id: ChargeId,
  sent: ChargeReport,
  maxRefunds: number,
): Decision<ChargeState> & { droppedTxid: boolean } {
  const known = draft.charge(id);
  const droppedTxid = isTxidTaken(draft, id, known, sent.data);
  if (droppedTxid && sent.type === 'charge.created') throw conflict('data.pix.txid', 'belongs to another charge');
  // Any other report tells of money that has moved, and the merchant must hear of that.
  const report = droppedTxid ? { ...sent, data: { ...sent.data, pix: { ...sent.data.pix, txid: undefined } } } : sent;
  const observed = observeReport(known, report);
  claimNames(draft, id, known, observed.state, report);
  const { reported, ignored } = draft.settle(id, observed.state, (state, pix) =>
    decideObserved({ ...observed, state }, pix, maxRefunds),
  );
  draft.settleRest();
  // A charge that shares a Pix with this one may have made it settle again.
  const { state, facts } = draft.changeOf(id);
  return { state, facts, reported, ignored, droppedTxid };
}

/** The reference that a payout claims anew, if it gains one or changes its provider. */
export function newPayoutReference(known: PayoutState | undefined, payout: PayoutData): string | undefined {
  const { provider_id = known?.provider_id, provider_reference = known?.provider_reference } = payout;
  const isSame = provider_id === known?.provider_id && provider_reference === known?.provider_reference;
  return isSame ? undefined : provider_reference;
}

export function claimPayoutReference(
  draft: LedgerDraft,
  tenant: number,
  known: PayoutState | undefined,
  payout: PayoutState,
): void {
  const reference = newPayoutReference(known, payout);
  if (reference)
    claimReference(draft, reference, { tenant, id: payout.id, as: 'payout', provider: payout.provider_id });
}
