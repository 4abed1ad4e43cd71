import { ALARM_REASONS, type PixStatus } from '../../core/vocabulary.js';
import { hasMed, isDismissed, type Pix, type PixRole } from './pix.js';
import { reportedIn, returnsOf } from './refunds.js';

/** Where a Pix's money is. It follows from the Pix alone, and is stored beside it for the desk to filter and add up. */
export interface Standing {
  /** `unseen` while only its refunds or a MED notice have come. The desk does not show those. */
  status: PixStatus | 'unseen';
  reason: string | null;
  open: boolean;
  /** The cents that have gone back to the payer, by refunds of any kind. */
  returned: number;
  tenant: number | null;
  chargeId: string | null;
}

/** A reason that keeps a Pix open even when it pays a charge or has gone back. */
interface Alarm {
  reason: (typeof ALARM_REASONS)[number];
  /** It changes when there is more to see, such as money taken after a mere notice, so an earlier dismissal lapses. */
  mark: string;
}

const ownerOf = ({ roles }: Pix): PixRole | undefined =>
  roles.find(({ pays }) => pays) ?? roles.find(({ linked }) => linked);

export function alarmsOf(pix: Pix): Alarm[] {
  const alarms: Alarm[] = [];
  const raise = (reason: Alarm['reason'], extent = 0) => alarms.push({ reason, mark: `${reason}:${extent}` });
  const owner = ownerOf(pix);
  const taken = owner?.pays && hasMed(pix) ? returnsOf(pix, pix.amount ?? 0, reportedIn(pix.roles)).med : 0;
  if ((pix.medNotice || taken > 0) && !owner?.disputed) raise('med_without_case', taken);
  const paid = pix.roles.filter(({ pays }) => pays).length;
  if (paid > 1) raise('pays_two_charges', paid);
  if (pix.rulesChanged) raise('rules_changed');
  return alarms;
}

export function standingOf(pix: Pix): Standing {
  const { amount, invalid, roles } = pix;
  const owner = ownerOf(pix);
  const charge = { tenant: owner?.tenant ?? null, chargeId: owner?.id ?? null };
  if (invalid) return { status: 'invalid', reason: invalid, open: !isDismissed(pix), returned: 0, ...charge };
  if (amount === null) return { status: 'unseen', reason: null, open: false, returned: 0, ...charge };

  const { ordinary, med, cash } = returnsOf(pix, amount, reportedIn(roles));
  // Refunds that the two sides tell under unrelated ids are added twice, but no more than a Pix can have gone back.
  const returned = Math.min(amount, ordinary + med + cash);
  const status = owner?.pays ? 'applied' : owner || pix.revoked ? 'held' : 'unmatched';
  const alarms = alarmsOf(pix);
  const openAlarm = alarms.find(({ mark }) => !pix.resolution?.dismissedAlarms?.includes(mark));
  const isWaiting = status !== 'applied' && returned < amount && !isDismissed(pix);
  const reason = (openAlarm ?? alarms[0])?.reason ?? (owner ? owner.reason : pix.revoked ? 'provider_revoked' : null);
  return { status, reason, open: openAlarm !== undefined || isWaiting, returned, ...charge };
}

/** What an open Pix's alert is about. It is alerted about again when this changes. */
export function troubleOf({ open, status, reason }: Standing): string | null {
  return open ? (ALARM_REASONS.find((alarm) => alarm === reason) ?? status) : null;
}

export interface Balance {
  received: number;
  applied: number;
  returned: number;
  open: number;
  dismissed: number;
}

export const emptyBalance = (): Balance => ({ received: 0, applied: 0, returned: 0, open: 0, dismissed: 0 });

/** Puts every cent of a Pix, or of many that stand alike, in exactly one place. */
export function addToBalance(
  balance: Balance,
  { amount, returned, status, open }: Pick<Standing, 'returned' | 'status' | 'open'> & { amount: number },
): void {
  if (returned < 0 || returned > amount) throw new Error(`Money is not conserved: ${returned} of ${amount} went back`);
  balance.received += amount;
  balance.returned += returned;
  balance[status === 'applied' ? 'applied' : open ? 'open' : 'dismissed'] += amount - returned;
}
