import type { AnnouncedRefund, ChargeState, ReportedRefund } from '../charge-state.js';
import { type PublicRefund, WRONG_PAYER_ORIGIN } from '../schemas.js';
import { type Account, type Accounts, hasWrongAmount } from './accounts.js';
import type { Refund } from './refunds.js';

/** Wrong payers can pay a static code without end, and each announced refund stays in the charge's state. */
const MAX_WRONG_PAYER_REFUNDS = 500;

/** A charge's announced refunds. It knows each again, whichever side tells of it next and under whichever id. */
export class AnnouncedRefunds {
  readonly list: AnnouncedRefund[] = [];
  private readonly keys = new Set<string>();
  private readonly positions = new Map<string, number>();

  constructor(known: AnnouncedRefund[] = []) {
    for (const each of known) this.remember(each);
  }

  /** Its place in `list`, or Infinity if it has not been announced. */
  positionOf(pix: string | undefined, { report, callback }: Omit<Refund, 'amount'>): number {
    const names = [
      report && `\n${report.id}`,
      callback && `${pix}\n${callback.id}`,
      callback && `${pix}\n${callback.rtrId}`,
    ];
    return Math.min(...names.map((name) => this.positions.get(name ?? '') ?? Infinity));
  }

  find(pix: string | undefined, refund: Omit<Refund, 'amount'>): AnnouncedRefund | undefined {
    return this.list[this.positionOf(pix, refund)];
  }

  add(pix: string | undefined, { report, callback }: Refund, details?: Partial<AnnouncedRefund>): AnnouncedRefund {
    const id = details?.id ?? report?.id ?? callback?.id ?? '';
    // The key is the same whoever tells first, so that the event keeps its id after a restore.
    let key = `refund:${id}`;
    // A provider's ids are unique only within one Pix.
    while (this.keys.has(key)) key += `:${pix}`;
    return this.remember({ key, id, pix: report ? undefined : pix, ...details });
  }

  private remember(refund: AnnouncedRefund): AnnouncedRefund {
    this.positions.set(`${refund.pix ?? ''}\n${refund.id}`, this.list.length);
    this.keys.add(refund.key);
    this.list.push(refund);
    return refund;
  }
}

/** A refund as the merchant sees it. */
export interface RefundLine {
  key: string;
  refund: PublicRefund;
  /** The charge's `amount_refunded` with this line and those before it. */
  total: number;
  isNew: boolean;
}

function publicRefund(id: string, amount: number, { report, callback }: Partial<Refund<ReportedRefund>>): PublicRefund {
  const end_to_end_id = report?.end_to_end_id ?? callback?.rtrId ?? null;
  return { id, amount, origin: report?.origin ?? 'MERCHANT', reason: report?.reason ?? null, end_to_end_id };
}

/** Follows `amount_refunded` as the paying Pix's refunds are added one by one. */
class RunningTotal {
  listed = 0;
  byProvider = 0;
  private reported = 0;
  private stated: number;
  /** What an accepted overpayment had beyond the charge. Returning it is no refund of the charge. */
  readonly excess: number;

  constructor(
    private readonly charge: ChargeState,
    private readonly paying: Account,
  ) {
    const isOverpaid = paying.pix && hasWrongAmount(charge, paying.pix);
    this.excess = isOverpaid ? Math.max(0, paying.purchase - charge.amount) : 0;
    this.stated = charge.statedTotal ?? 0;
  }

  add({ amount, report }: Refund<ReportedRefund>): void {
    this.listed += amount;
    this.reported += report?.amount ?? 0;
    this.stated = Math.max(this.stated, report?.statedTotal ?? 0);
  }

  get value(): number {
    const returned = Math.max(this.listed, this.byProvider);
    if (returned > 0 && returned >= this.paying.purchase) return this.charge.amount;
    return Math.min(this.charge.amount, Math.max(this.reported, returned - this.excess, this.stated));
  }
}

/** The paying Pix's refunds, the announced ones first. The others are added to `announced`. */
export function refundLinesOf(
  charge: ChargeState,
  paying: Account,
  announced: AnnouncedRefunds,
): { lines: RefundLine[]; total: number } {
  const { id: pix, returns } = paying;
  const running = new RunningTotal(charge, paying);
  if (returns.ordinary === 0) return { lines: [], total: running.value };
  const lines: RefundLine[] = [];
  const addLine = ({ key, id }: AnnouncedRefund, amount: number, isNew: boolean, refund?: Refund<ReportedRefund>) =>
    lines.push({ key, refund: publicRefund(id, amount, refund ?? {}), total: running.value, isNew });

  const rises = announced.list.filter((each) => each.rise && each.pix === pix);
  for (const each of rises) {
    running.byProvider = each.rise?.to ?? 0;
    addLine(each, each.rise?.by ?? 0, false);
  }
  let returned = 0;
  const ordered = returns.refunds
    .map((refund) => {
      returned += refund.amount;
      const amount = refund.report ? refund.amount : Math.min(refund.amount, returned - running.excess);
      const position = amount > 0 ? Math.min(announced.positionOf(pix, refund), announced.list.length) : -1;
      return { refund, amount, position };
    })
    .sort((a, b) => a.position - b.position);
  for (const { refund, amount } of ordered) {
    running.add(refund);
    const known = announced.find(pix, refund);
    const covering = known ? undefined : rises.find(({ rise }) => running.listed <= (rise?.to ?? 0));
    if (covering) announced.add(pix, refund, { key: covering.key, covered: true });
    if (!covering && !known?.covered && amount > 0)
      addLine(known ?? announced.add(pix, refund), amount, !known, refund);
  }

  const unlisted = returns.providerTotal - Math.max(running.listed, running.byProvider);
  running.byProvider = returns.providerTotal;
  const rise = { to: returns.providerTotal, by: Math.min(unlisted, returns.providerTotal - running.excess) };
  if (rise.by > 0) addLine(announced.add(pix, { amount: rise.by }, { id: `total_${rise.to}`, rise }), rise.by, true);
  return { lines, total: running.value };
}

/** The refunds to wrong payers that an unpaid charge has yet to announce. They are added to `announced`. */
export function wrongPayerRefundsOf(
  { all, ofNoPix }: Accounts,
  announced: AnnouncedRefunds,
): Pick<RefundLine, 'key' | 'refund'>[] {
  const ofPix = all
    .filter(({ hasWrongPayer }) => hasWrongPayer)
    .flatMap(({ id, returns }) => returns.refunds.map((refund) => ({ pix: id, refund })));
  const alone = ofNoPix.map((report) => ({ pix: undefined, refund: { amount: report.amount, report } }));
  return [...ofPix, ...alone].flatMap(({ pix, refund }) => {
    if (announced.find(pix, refund) || (!refund.report && announced.list.length >= MAX_WRONG_PAYER_REFUNDS)) return [];
    const { key, id } = announced.add(pix, refund);
    return { key, refund: { ...publicRefund(id, refund.amount, refund), origin: WRONG_PAYER_ORIGIN } };
  });
}
