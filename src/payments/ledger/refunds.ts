import { type PixRefund, RETURNED } from '../observations.js';
import type { Pix, RefundNotice } from './pix.js';

/** One refund, as the provider told it, as the operator did, or as both did. */
export interface Refund<Report extends RefundNotice = RefundNotice> {
  amount: number;
  callback?: PixRefund;
  report?: Report;
}

/** What has gone back of one Pix. */
export interface Returns<Report extends RefundNotice = RefundNotice> {
  /** The finished refunds that can change a charge: neither cash nor MED. */
  refunds: Refund<Report>[];
  /** The highest running total that the provider gave. */
  providerTotal: number;
  /** The sum of `refunds`, or `providerTotal` if that is more. */
  ordinary: number;
  med: number;
  cash: number;
}

export const sumOf = (items: { amount: number }[]): number => items.reduce((sum, { amount }) => sum + amount, 0);

/** Finds the callback's refund that a report tells of. Any of the two ids on one side may be either on the other. */
export function refundFinder(refunds: PixRefund[]): (report: RefundNotice) => PixRefund | undefined {
  const byId = new Map<string | null, PixRefund>();
  for (const refund of refunds) byId.set(refund.id, refund).set(refund.rtrId ?? refund.id, refund);
  return ({ id, end_to_end_id }) => byId.get(id) ?? byId.get(end_to_end_id);
}

/** Pairs each report with at most one of the provider's refunds, so that two reports are never taken for one refund. */
function finishedRefunds<Report extends RefundNotice>(
  callbacks: PixRefund[],
  reports: Report[],
  pixAmount: number,
): Refund<Report>[] {
  const find = refundFinder(callbacks);
  const paired = new Map<PixRefund, Report>();
  const unpaired: Report[] = [];
  for (const report of reports) {
    const callback = find(report);
    if (callback && !paired.has(callback)) paired.set(callback, report);
    else unpaired.push(report);
  }
  // A Pix can go back whole only once, so that refund is the same one under any ids.
  const whole = callbacks.find(({ amount, status, nature }) => amount === pixAmount && status === RETURNED && !nature);
  const alone: Refund<Report>[] = [];
  for (const report of unpaired) {
    if (whole && report.amount === pixAmount && !paired.has(whole)) paired.set(whole, report);
    else alone.push({ amount: report.amount, report });
  }
  const told = callbacks.flatMap((callback): Refund<Report>[] => {
    const report = paired.get(callback);
    const amount = callback.status === RETURNED ? callback.amount : report?.amount;
    return amount === undefined ? [] : [{ amount, callback, report }];
  });
  return [...told, ...alone];
}

const isMed = ({ callback }: Refund): boolean => Boolean(callback?.nature?.startsWith('MED'));
const isCash = ({ callback }: Refund): boolean => callback?.nature === 'RETIRADA';

/** Adds up the refunds of a Pix of `amount` cents. Without a `pix`, only the reports are known. */
export function returnsOf<Report extends RefundNotice>(
  pix: Pick<Pix, 'refunds' | 'refundedTotals' | 'remainders'> | undefined,
  amount: number,
  reports: Report[],
): Returns<Report> {
  if (!pix && reports.length === 0) return { refunds: [], providerTotal: 0, ordinary: 0, med: 0, cash: 0 };
  const all = finishedRefunds(pix?.refunds ?? [], reports, amount);
  const refunds = all.filter((refund) => !isMed(refund) && !isCash(refund));
  const [med, cash] = [sumOf(all.filter(isMed)), sumOf(all.filter(isCash))];
  const missing = amount - (pix?.remainders?.at(-1) ?? amount) - med - cash;
  const providerTotal = Math.max(pix?.refundedTotals?.at(-1) ?? 0, missing);
  return { refunds, providerTotal, ordinary: Math.max(sumOf(refunds), providerTotal), med, cash };
}

/** The refunds of a Pix that were reported on any of these charges, each once. */
export const reportedIn = (roles: Pix['roles']): RefundNotice[] => [
  ...new Map(roles.flatMap(({ reported }) => reported).map((report) => [report.id, report])).values(),
];
