import { copyOf, getOrAdd } from '../../core/collections.js';
import type { HoldReason } from '../../core/vocabulary.js';
import type { ChargeState, ReportedRefund } from '../charge-state.js';
import { definitelyDiffer } from '../documents.js';
import { RETURNED } from '../observations.js';
import { WRONG_PAYER_ORIGIN } from '../schemas.js';
import { bareKey, type ChargeId, isSameCharge, mergedRefunds, type Pix, priceOf, purchaseOf } from './pix.js';
import { type Returns, refundFinder, reportedIn, returnsOf } from './refunds.js';

// Sorts a charge's observations by Pix: which refunds belong to each, and whether it fits the charge.

/** A Pix from the point of view of one charge. */
export interface ChargePix extends Pix {
  linked: boolean;
  /** It was this charge's paying Pix until now. */
  wasPaying: boolean;
}

/** One Pix, seen or only named, with the reported refunds that belong to it. */
export interface Account {
  /** Absent for the anonymous Pix: one that must exist, since a report says that the charge was paid. */
  id?: string;
  pix?: ChargePix;
  /** A callback has shown its amount, and it is linked to the charge. */
  seen: boolean;
  reports: ReportedRefund[];
  purchase: number;
  returns: Returns<ReportedRefund>;
  /** The first condition that keeps a seen Pix from fitting the charge. */
  misfit?: HoldReason;
  hasWrongPayer: boolean;
}

export interface Accounts {
  /** Seen ones come in the order in which they were seen. */
  all: Account[];
  /** The account of a Pix, by any of its names. */
  named(name: string): Account;
  /** Ordinary refunds that name no Pix, and that no Pix has. They belong to whichever Pix pays. */
  ofPayingPix: ReportedRefund[];
  /** Wrong payers' refunds that name no Pix, and that no Pix has. */
  ofNoPix: ReportedRefund[];
}

export function asSeenBy(charge: ChargeId, pix: Pix): ChargePix {
  const own = pix.roles.find((role) => isSameCharge(role, charge));
  // A refund belongs to its Pix, so one that was reported on another charge counts here too.
  const elsewhere = reportedIn(pix.roles.filter((role) => role !== own)).map(({ id, amount, end_to_end_id }) => ({
    id,
    amount,
    rtrId: end_to_end_id?.startsWith('D') ? end_to_end_id : null,
    status: RETURNED,
  }));
  const refunds = elsewhere.length > 0 ? mergedRefunds(pix.refunds, elsewhere) : pix.refunds;
  return Object.assign(copyOf(pix), { refunds, linked: Boolean(own?.linked), wasPaying: Boolean(own?.pays) });
}

export const isWrongPayerRefund = ({ origin }: ReportedRefund): boolean => origin === WRONG_PAYER_ORIGIN;

/** Whether a Pix came from this provider to this key, wherever both sides are known. */
export const reaches = (pix: Pick<Pix, 'provider' | 'receiverKey'>, provider?: string, key?: string): boolean =>
  (!provider || provider === pix.provider) && (!key || !pix.receiverKey || bareKey(key) === bareKey(pix.receiverKey));

export const hasWrongReceiver = (charge: ChargeState, pix: Pix): boolean =>
  Boolean(pix.foreignKey) || !reaches(pix, charge.provider_id, charge.pixKey);

export const hasWrongAmount = (charge: ChargeState, { amount, components }: Pix): boolean =>
  amount !== null && (charge.currency !== 'BRL' || priceOf(amount, components) !== charge.amount);

function namesAnotherPayer(charge: ChargeState, { payerDocument, wasPaying }: ChargePix): boolean {
  const expected = charge.expected_payer_document;
  if (payerDocument === null || !(expected || charge.payerErased)) return false;
  // With either document erased they cannot be compared, so only a Pix that has already passed is trusted.
  return expected && payerDocument ? definitelyDiffer(expected, payerDocument) : !wasPaying;
}

function misfitOf(charge: ChargeState, pix: ChargePix, hasWrongPayer: boolean): HoldReason | undefined {
  if (pix.revoked && !pix.wasPaying) return 'provider_revoked';
  if (hasWrongPayer) return 'wrong_payer';
  if (hasWrongAmount(charge, pix)) return 'wrong_amount';
  return hasWrongReceiver(charge, pix) ? 'wrong_receiver' : undefined;
}

export function accountOf(charge: ChargeState, reports: ReportedRefund[], id?: string, pix?: ChargePix): Account {
  const amount = pix?.amount ?? charge.reportedAmountPaid ?? charge.amount;
  const seen = pix !== undefined && pix.amount !== null && pix.linked;
  const hasWrongPayer = reports.some(isWrongPayerRefund) || (seen && namesAnotherPayer(charge, pix));
  return {
    id,
    pix,
    seen,
    reports,
    purchase: purchaseOf(amount, pix?.components),
    returns: returnsOf(pix, amount, reports),
    misfit: seen ? misfitOf(charge, pix, hasWrongPayer) : undefined,
    hasWrongPayer,
  };
}

/** A Pix whose provider gives no end-to-end id is the unseen one that `charge.paid` names. */
function indexByName(charge: ChargeState, allPix: ChargePix[]): Map<string, ChargePix> {
  const byName = new Map<string, ChargePix>();
  for (const pix of allPix) byName.set(pix.id, pix).set(pix.endToEndId ?? pix.id, pix);
  const unseen = charge.namedPix?.find((name) => !byName.has(name));
  if (unseen === undefined) return byName;
  const standIns = allPix.filter(
    (pix) => pix.linked && !pix.endToEndId && !hasWrongReceiver(charge, pix) && !charge.namedPix?.includes(pix.id),
  );
  const standIn =
    standIns.find(({ id }) => id === charge.fixedPix) ??
    standIns.find((pix) => !hasWrongAmount(charge, pix)) ??
    standIns[0];
  return standIn ? byName.set(unseen, standIn) : byName;
}

export function accountsOf(charge: ChargeState, unordered: ChargePix[]): Accounts {
  // Most charges have neither a Pix nor a refund, and each of their reports comes through here.
  if (unordered.length === 0 && !charge.reportedRefunds)
    return { all: [], named: (name) => accountOf(charge, [], name), ofPayingPix: [], ofNoPix: [] };
  const allPix = unordered.toSorted((a, b) => a.key - b.key);
  const byName = indexByName(charge, allPix);
  const idOf = (name: string): string => byName.get(name)?.id ?? name;
  const finders = allPix.map((pix) => ({ pix, find: refundFinder(pix.refunds) }));

  function ownerOf(report: ReportedRefund): string | undefined {
    if (report.pix && byName.has(report.pix)) return idOf(report.pix);
    // A Pix without an end-to-end id is the one that the report names, if it has that very refund.
    if (report.pix) return finders.find(({ pix, find }) => !pix.endToEndId && find(report))?.pix.id ?? report.pix;
    // A provider's refund ids are unique only within one Pix, so the refund's end-to-end id decides between two.
    const having = finders.filter(({ find }) => find(report));
    const exact = having.find(({ find }) => report.end_to_end_id && find(report)?.rtrId === report.end_to_end_id);
    const likely = having.find(({ pix }) => pix.wasPaying !== isWrongPayerRefund(report));
    // Some gateways put the Pix's own id where the refund's should be.
    return ((exact ?? likely ?? having[0])?.pix ?? byName.get(report.end_to_end_id ?? ''))?.id;
  }

  const reportsById = new Map<string, ReportedRefund[]>(allPix.map(({ id }) => [id, []]));
  const [ofPayingPix, ofNoPix]: [ReportedRefund[], ReportedRefund[]] = [[], []];
  for (const report of charge.reportedRefunds ?? []) {
    const id = ownerOf(report);
    if (id !== undefined) getOrAdd(reportsById, id, () => []).push(report);
    else (isWrongPayerRefund(report) ? ofNoPix : ofPayingPix).push(report);
  }
  const all = [...reportsById].map(([id, reports]) => accountOf(charge, reports, id, byName.get(id)));
  const named = (name: string): Account => all.find(({ id }) => id === idOf(name)) ?? accountOf(charge, [], name);
  return { all, named, ofPayingPix, ofNoPix };
}
