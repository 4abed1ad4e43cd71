import { present, unique } from '../core/collections.js';
import { conflict } from '../core/errors.js';
import { decideCharge, decidePix } from '../payments/charge.js';
import type { ReceivedPix } from '../payments/charge-pix.js';
import type { ChargeState } from '../payments/charge-state.js';
import type { Decision } from '../payments/facts.js';
import { decideMedCase } from '../payments/med-case.js';
import { decidePayout } from '../payments/payout.js';
import { PERSONAL_CHARGE_FIELDS, PERSONAL_MED_FIELDS, without } from '../payments/personal-fields.js';
import { type Payment, withoutPersonalData } from '../payments/resource.js';
import type { StoredPix } from '../store/pix.js';
import type { Resource, ResourceRef } from '../store/resources.js';
import { resourceName } from './commands.js';
import type { PaymentContent } from './report.js';
import { disputedChargeOf, type PublishSnapshot } from './snapshot.js';

/** The rules' decision about a payment of any kind. */
export interface Ruling extends Omit<Decision<unknown>, 'state'> {
  payment: Payment;
  /** Each stored Pix of the charge, with its verdict. */
  pix: [stored: StoredPix, judged: ReceivedPix][];
  /** A MED case shares the erasure of its charge. */
  erased?: boolean;
}

const chargeOf = (resource: Resource | undefined): ChargeState | undefined =>
  resource?.payment.kind === 'charge' ? resource.payment.state : undefined;

const toReceived = ({ id, amount, payerDocument, refunds, status, reason }: StoredPix): ReceivedPix => ({
  endToEndId: id,
  amount: amount ?? 0,
  payerDocument,
  refunds,
  status,
  reason,
});

function ruleWithPix(
  snapshot: PublishSnapshot,
  txids: string[],
  decide: (pix: ReceivedPix[]) => Decision<ChargeState> & { pix: ReceivedPix[] },
): Ruling {
  const stored = txids.flatMap((txid) => snapshot.pixByTxid.get(txid) ?? []);
  const { state, pix, facts, reported, ignored } = decide(stored.map(toReceived));
  return {
    payment: { kind: 'charge', state },
    facts,
    reported,
    ignored,
    pix: stored.map((each, at) => [each, present(pix[at], 'A verdict')]),
  };
}

/** An erased payment takes no personal field from a later report. */
function withoutPersonalFields(content: PaymentContent): PaymentContent {
  if (content.kind === 'payout') return content;
  if (content.kind === 'med_case') return { ...content, data: without(content.data, PERSONAL_MED_FIELDS) };
  const { refund, ...data } = without(content.data, PERSONAL_CHARGE_FIELDS);
  return { ...content, data: { ...data, refund: refund && without(refund, ['reason']) } };
}

function isOfErasedCharge(snapshot: PublishSnapshot, ref: ResourceRef, content: PaymentContent): boolean {
  const charge = disputedChargeOf(ref, content);
  return Boolean(charge && snapshot.resources.get(resourceName(charge))?.erased);
}

export function ruleOnReport(
  snapshot: PublishSnapshot,
  ref: ResourceRef,
  before: Resource | undefined,
  incoming: PaymentContent,
  at: string,
  atIsStated = false,
): Ruling {
  const erased = before?.erased || isOfErasedCharge(snapshot, ref, incoming);
  const content = erased ? withoutPersonalFields(incoming) : incoming;
  const payment = erased && before ? withoutPersonalData(before.payment) : before?.payment;
  if (content.kind === 'payout') {
    const { state, ...decision } = decidePayout(payment?.kind === 'payout' ? payment.state : undefined, {
      ...content,
      at,
    });
    return { ...decision, payment: { kind: 'payout', state }, pix: [] };
  }
  if (content.kind === 'med_case') {
    const { state, ...decision } = decideMedCase(payment?.kind === 'med_case' ? payment.state : undefined, {
      ...content,
      at,
      atIsStated,
    });
    return { ...decision, payment: { kind: 'med_case', state }, pix: [], erased };
  }
  const { type, data } = content;
  const charge = chargeOf(before);
  const txid = ref.test ? undefined : data.pix?.txid;
  const owner = txid ? snapshot.txidOwners.get(txid) : undefined;
  if (owner && (owner.tenant !== ref.tenant || owner.chargeId !== ref.id))
    throw conflict('data.pix.txid', 'belongs to another charge');
  const txids = ref.test ? [] : unique([...(charge?.txids ?? []), ...(txid ? [txid] : [])]);
  return ruleWithPix(snapshot, txids, (pix) => decideCharge(charge, { type, data, at }, pix));
}

export function ruleOnPix(snapshot: PublishSnapshot, before: Resource): Ruling {
  const charge = present(chargeOf(before), 'The charge');
  return ruleWithPix(snapshot, charge.txids ?? [], (pix) => decidePix(charge, pix));
}
