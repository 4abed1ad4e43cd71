import type { Context } from '../../context.js';
import { groupBy } from '../../core/collections.js';
import { sha256 } from '../../core/ids.js';
import { reportError } from '../../core/report-error.js';
import { SECOND_MS } from '../../core/time.js';
import { type PixRefund, RETURNED } from '../../payments/charge-pix.js';
import { bareDocument } from '../../payments/documents.js';
import type { LedgerObservation } from '../../payments/observations.js';
import { insertUnknownPix, lockPix, type StoredPix, updatePix } from '../../store/pix.js';
import type { Transaction } from '../../store/transaction.js';
import { type IncomingPix, readCallback } from './callback.js';
import { checkPix } from './matching.js';

const CHUNK = 500;

function mergedRefunds(known: PixRefund[], incoming: PixRefund[]): PixRefund[] {
  const refunds = new Map(known.map((refund) => [refund.id, refund]));
  for (const refund of incoming) {
    const before = refunds.get(refund.id);
    if (before?.status === RETURNED) continue;
    refunds.set(refund.id, {
      ...refund,
      rtrId: refund.rtrId ?? before?.rtrId ?? null,
      med: refund.med || Boolean(before?.med),
    });
  }
  return [...refunds.values()];
}

/** Callbacks come in any order: the first amount stands, blanks are filled, and a finished refund stays finished. */
export function mergedPix(known: StoredPix, incoming: IncomingPix): StoredPix {
  const { txid, payerDocument, refunds } = known;
  return {
    ...known,
    txid: txid ?? incoming.txid,
    payerDocument: payerDocument ?? incoming.payerDocument,
    refunds: mergedRefunds(refunds, incoming.refunds),
  };
}

/** Gives the Pix that are still to be checked. */
async function storePix(
  transaction: Transaction,
  provider: string,
  incoming: IncomingPix[],
  checkAt: number,
): Promise<StoredPix[]> {
  const { now } = transaction;
  const byId = groupBy(incoming, ({ id }) => id);
  const fresh = [...byId.values()].map(([first]): StoredPix => {
    const pix = first as IncomingPix;
    const times = {
      personalAt: pix.payerDocument || pix.raw ? now : null,
      checkAt: pix.status === 'invalid' ? null : checkAt,
    };
    return {
      ...pix,
      ...times,
      refunds: [],
      key: transaction.nextSharedKey(),
      provider,
      tenant: null,
      chargeId: null,
      revision: 0,
      alertedStatus: null,
    };
  });
  insertUnknownPix(
    transaction,
    fresh.toSorted((a, b) => (a.id < b.id ? -1 : 1)),
  );
  const changed: StoredPix[] = [];
  const stored = (await lockPix(transaction, [...byId.keys()])).map((known) => {
    const pix = (byId.get(known.id) ?? []).reduce(mergedPix, known);
    if (JSON.stringify(pix) === JSON.stringify(known)) return known;
    changed.push(
      Object.assign(pix, {
        revision: known.revision + 1,
        checkAt,
        personalAt: pix.payerDocument ? now : known.personalAt,
      }),
    );
    return pix;
  });
  updatePix(transaction, changed);
  return stored.filter((pix) => pix.checkAt !== null);
}

/** Resolves once the callback is on disk. What cannot be applied right away is left to the periodic check. */
export async function recordObservations(
  context: Context,
  provider: string,
  observations: LedgerObservation[],
): Promise<void> {
  await recordPix(context, provider, observations.flatMap(toIncoming));
}

export const receiveCallback = (context: Context, provider: string, body: unknown): Promise<void> =>
  recordPix(context, provider, readCallback(body));

function toIncoming(observation: LedgerObservation): IncomingPix[] {
  const blank = {
    txid: observation.txid ?? null,
    amount: null,
    refunds: [],
    payerDocument: null,
    raw: null,
    reason: null,
  };
  if (observation.kind === 'invalid') {
    const { raw, reason, endToEndId = '' } = observation;
    const id = `${sha256(raw).slice(0, 32)} ${endToEndId}`;
    return [{ ...blank, id, raw: raw.slice(0, 4096).toWellFormed(), status: 'invalid', reason }];
  }
  if (observation.kind !== 'pix') return [];
  const { endToEndId, paymentId = '', amount, payerDocument, refunds = [] } = observation;
  return [
    {
      ...blank,
      id: endToEndId ?? paymentId,
      amount,
      payerDocument: payerDocument ? bareDocument(payerDocument) : null,
      refunds: refunds.map(({ nature = '', ...refund }) => ({ ...refund, med: nature.startsWith('MED') })),
      status: 'unmatched',
    },
  ];
}

async function recordPix(context: Context, provider: string, incoming: IncomingPix[]): Promise<void> {
  const { store, clock, config } = context;
  const unchecked: StoredPix[][] = [];
  // All is stored before any is applied: a later item may say that an earlier one has gone back.
  for (let at = 0; at < incoming.length; at += CHUNK) {
    const checkAt = clock.now() + config.alerts.unmatchedAfterSeconds * SECOND_MS;
    unchecked.push(
      await store.write((transaction) => storePix(transaction, provider, incoming.slice(at, at + CHUNK), checkAt)),
    );
  }
  for (const pix of unchecked) await checkPix(context, pix).catch((error) => reportError(context, 'pix', error));
}
