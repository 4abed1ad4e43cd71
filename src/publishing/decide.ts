import { present, unique } from '../core/collections.js';
import { conflict } from '../core/errors.js';
import { decideCharge, decidePix } from '../payments/charge.js';
import type { ReceivedPix } from '../payments/charge-pix.js';
import type { ChargeState } from '../payments/charge-state.js';
import type { Decision, ResourceKind } from '../payments/facts.js';
import {
  PAYMENT_KINDS,
  type Payment,
  type PaymentContent,
  stateIf,
  withoutPersonalData,
  withoutPersonalFields,
} from '../payments/kinds.js';
import type { StoredPix } from '../store/pix.js';
import type { Resource, ResourceRef } from '../store/resources.js';
import { resourceName } from './commands.js';
import { disputedChargeOf, type PublishSnapshot } from './snapshot.js';

/** The rules' decision about a payment of any kind. */
export interface Ruling extends Omit<Decision<unknown>, 'state'> {
  payment: Payment;
  /** Each stored Pix of the charge, with its verdict. */
  pix: [stored: StoredPix, judged: ReceivedPix][];
  /** A MED case shares the erasure of its charge. */
  erased?: boolean;
}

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

function ruleByKind<Kind extends ResourceKind>(
  known: Payment | undefined,
  { kind, type, data }: PaymentContent<Kind>,
  at: string,
  atIsStated: boolean,
): Omit<Ruling, 'pix'> {
  const { state, ...decision } = PAYMENT_KINDS[kind].decide(stateIf(kind, known), { type, data, at, atIsStated });
  return { ...decision, payment: { kind, state } as Payment };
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
  if (content.kind !== 'charge') return { ...ruleByKind(payment, content, at, atIsStated), pix: [], erased };
  const { type, data } = content;
  const charge = stateIf('charge', before?.payment);
  const txid = ref.test ? undefined : data.pix?.txid;
  const owner = txid ? snapshot.txidOwners.get(txid) : undefined;
  if (owner && (owner.tenant !== ref.tenant || owner.chargeId !== ref.id))
    throw conflict('data.pix.txid', 'belongs to another charge');
  const txids = ref.test ? [] : unique([...(charge?.txids ?? []), ...(txid ? [txid] : [])]);
  return ruleWithPix(snapshot, txids, (pix) => decideCharge(charge, { type, data, at }, pix));
}

export function ruleOnPix(snapshot: PublishSnapshot, before: Resource): Ruling {
  const charge = present(stateIf('charge', before?.payment), 'The charge');
  return ruleWithPix(snapshot, charge.txids ?? [], (pix) => decidePix(charge, pix));
}
