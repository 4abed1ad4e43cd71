import type { HoldReason } from '../../core/vocabulary.js';
import type { ChargeState } from '../charge-state.js';
import { NOT_RETURNED } from '../observations.js';
import { type Account, type Accounts, accountOf, hasWrongReceiver, isWrongPayerRefund } from './accounts.js';
import { isDismissed, type Pix } from './pix.js';

/** The rules that choose the paying Pix, in the order in which they are tried. */
export type Choice = 'fixed' | 'named' | 'fits' | 'announced' | 'presumed';

export interface PayingPix extends Account {
  chosenAs: Choice;
}

/** Whether refunds and MEDs have left nothing of the purchase. */
export function hasGoneBack({ returns: { ordinary, med }, purchase }: Account): boolean {
  return ordinary + med > 0 && ordinary + med >= purchase;
}

export const isEmptiedByMed = (account: Account): boolean => account.returns.med > 0 && hasGoneBack(account);

/** Why a Pix cannot begin to pay until the desk releases it. Dismissing one that already pays only closes it. */
export function barOf(pix: Pix): HoldReason | null {
  if (pix.roles.some(({ pays }) => pays) || pix.resolution?.action === 'accept') return null;
  if (pix.revoked) return 'provider_revoked';
  return isDismissed(pix) ? 'dismissed' : null;
}

const mayPay = ({ seen, pix }: Account): boolean => seen && pix !== undefined && !barOf(pix);

/** A wrong payer is refunded as a matter of course, so once that has begun, a payment is somebody else's. */
function isBeingSentBack({ hasWrongPayer, pix, reports, returns }: Account, { ofNoPix }: Accounts): boolean {
  const hasBegun = returns.ordinary > 0 || pix?.refunds.some(({ status }) => status !== NOT_RETURNED);
  return hasWrongPayer && Boolean(hasBegun || reports.length > 0 || ofNoPix.length > 0);
}

function onlyHeldPix(charge: ChargeState, accounts: Accounts): Account | undefined {
  if (!charge.vouched || charge.crowded) return undefined;
  const held = accounts.all.filter(
    (account) =>
      mayPay(account) &&
      // The merchant must hear of the refund that empties the very Pix for which it got `charge.paid`.
      (!hasGoneBack(account) || (account.pix?.wasPaying && account.id === charge.presumedPix)) &&
      !isBeingSentBack(account, accounts),
  );
  return held.length === 1 ? held[0] : undefined;
}

/** A provider's refund alone does not show that its Pix paid: that Pix is about to come, and will be judged then. */
function refundedUnseenPix(charge: ChargeState, { all }: Accounts): Account | undefined {
  return all.find(({ seen, pix, reports, returns, hasWrongPayer }) => {
    const belongsElsewhere = pix?.amount != null && pix.roles.some(({ linked }) => linked);
    if (seen || belongsElsewhere || hasWrongPayer) return false;
    const isShownByProvider = charge.vouched && pix?.linked && !hasWrongReceiver(charge, pix) && returns.ordinary > 0;
    return isShownByProvider || reports.some((report) => !isWrongPayerRefund(report));
  });
}

function choose(charge: ChargeState, accounts: Accounts): [Account | undefined, Choice] {
  if (charge.fixedPix) return [accounts.named(charge.fixedPix), 'fixed'];
  const isPaid = charge.announced.includes('charge.paid');
  const wasEmptiedFirst = (account: Account): boolean =>
    isPaid ? Boolean(account.id && charge.emptiedBeforePaid?.includes(account.id)) : isEmptiedByMed(account);

  const named = charge.namedPix?.map(accounts.named);
  if (named) return [named.find((account) => !wasEmptiedFirst(account)) ?? named[0], 'named'];
  const fitting = accounts.all.find((account) => mayPay(account) && !account.misfit && !wasEmptiedFirst(account));
  if (fitting) return [fitting, 'fits'];
  if (charge.announcedPix) return [accounts.named(charge.announcedPix), 'announced'];

  const isSaidToBePaid = charge.vouched || charge.statedTotal || accounts.ofPayingPix.length > 0;
  const presumed = onlyHeldPix(charge, accounts) ?? refundedUnseenPix(charge, accounts);
  return [presumed ?? (isSaidToBePaid ? accountOf(charge, []) : undefined), 'presumed'];
}

/** The Pix that pays the charge, with the refunds that name no Pix added to its own. */
export function payingPixOf(charge: ChargeState, accounts: Accounts): PayingPix | undefined {
  const [account, chosenAs] = choose(charge, accounts);
  if (!account) return undefined;
  const { ofPayingPix } = accounts;
  const whole =
    ofPayingPix.length === 0
      ? account
      : accountOf(charge, [...account.reports, ...ofPayingPix], account.id, account.pix);
  return { chosenAs, ...whole };
}
