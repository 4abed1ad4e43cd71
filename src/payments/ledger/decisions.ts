import { present } from '../../core/collections.js';
import { invalid, notFound, stateConflict } from '../../core/errors.js';
import { vouchedFor } from '../charge.js';
import type { LedgerDraft } from './draft.js';
import { pixName } from './links.js';
import { type ChargeId, isDismissed, isSameCharge, type Pix, purchaseOf, type Resolution } from './pix.js';
import { reportedIn, returnsOf } from './refunds.js';
import { settle } from './settle.js';
import { alarmsOf, standingOf } from './standing.js';

// Enters the desk's decisions. A repeat changes nothing, so the first note and its author stand.

export interface DeskDecision extends Omit<Resolution, 'dismissedAlarms'> {
  /** For `accept`. Each defaults to that of the charge that the Pix is linked to. */
  tenant?: number;
  chargeId?: string;
}

function chargeToPay(pix: Pix, decision: DeskDecision): ChargeId {
  const linked = standingOf(pix);
  const tenant = decision.tenant ?? linked.tenant;
  const id = decision.chargeId ?? (tenant === linked.tenant ? linked.chargeId : null);
  if (id === null) throw invalid('chargeId', "is required, since this Pix is linked to none of the tenant's charges");
  if (tenant === null) throw invalid('tenant', 'is required, since this Pix is linked to no charge');
  return { tenant, id };
}

function accept(draft: LedgerDraft, pix: Pix, id: ChargeId, resolution: Resolution): void {
  const charge = draft.charge(id);
  if (!charge) throw notFound('live charge');
  const paid = pix.roles.filter(({ pays }) => pays);
  const paysIt = paid.some((role) => isSameCharge(role, id));
  if (paysIt && pix.resolution?.action === 'accept') return;
  if (!paysIt && paid.length > 0) throw stateConflict('This Pix pays another charge');
  const amount = present(pix.amount ?? undefined, 'An amount');
  const { ordinary, med, cash } = returnsOf(pix, amount, reportedIn(pix.roles));
  if (ordinary + med >= Math.max(1, purchaseOf(amount, pix.components)) || ordinary + med + cash >= amount)
    throw stateConflict('This Pix has gone back to the payer');
  if (charge.status === 'refunded') throw stateConflict('The charge has been refunded in full');
  const { paying } = settle(charge, draft.pixOf(id, charge));
  // A charge can name this very Pix without being linked to it, as one that release 1.0.0 stored does.
  const awaitsIt = !paysIt && paying?.id !== undefined && [pix.id, pix.endToEndId].includes(paying.id);
  if (paying && paying.chosenAs !== 'presumed' && !awaitsIt)
    throw stateConflict(`The charge is already paid by ${paysIt ? 'this' : 'another'} Pix`);

  draft.changedPix.set(pix.id, { ...pix, resolution });
  draft.claim(pixName(pix.id), { ...id, as: 'payment' });
  draft.settle(id, vouchedFor(charge, pix.id), settle);
}

export function enterDecision(draft: LedgerDraft, pix: Pix, decision: DeskDecision): void {
  const { action, note, by, at } = decision;
  const { open } = standingOf(pix);
  const resolution: Resolution = { action, note, by, at };
  if (action === 'dismiss') resolution.dismissedAlarms = alarmsOf(pix).map(({ mark }) => mark);
  if (action === 'accept') {
    if (pix.invalid) throw stateConflict('This item could not be read, so it can only be dismissed');
    accept(draft, pix, chargeToPay(pix, decision), resolution);
  } else if (action === 'dismiss' ? open || !isDismissed(pix) : isDismissed(pix)) {
    if (pix.invalid) draft.changedPix.set(pix.id, { ...pix, resolution });
    else draft.putPix({ ...pix, resolution });
  } else if (action === 'reopen' && !open && pix.resolution?.action !== 'reopen') {
    throw stateConflict('This Pix has not been dismissed');
  }
  draft.settleRest();
}
