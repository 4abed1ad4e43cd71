import { present } from '../core/collections.js';
import { timeOfKey } from '../core/ids.js';
import { isoTime } from '../core/time.js';
import type { Resolution } from '../payments/ledger/pix.js';
import { paidAtOf, type StoredPix } from '../store/pix.js';

const resolutionView = ({ action, note, by, at }: Resolution) => ({ action, note, by, at });

/** A Pix as the API shows it. One of which only refunds have been seen is never shown. */
export function pixView(pix: StoredPix, tenantId: string | undefined) {
  return {
    id: pix.id,
    endToEndId: pix.invalid ? pix.endToEndId : (pix.endToEndId ?? pix.id),
    txid: pix.txid,
    amount: pix.amount,
    remaining: pix.amount === null ? null : pix.amount - pix.returned,
    components: pix.components ?? null,
    status: present(pix.status === 'unseen' ? undefined : pix.status, 'The callback of a shown Pix'),
    reason: pix.reason,
    open: pix.open,
    provider: pix.provider,
    tenant: tenantId ?? null,
    chargeId: pix.chargeId,
    payerDocument: pix.payerDocument || null,
    payerName: pix.payerName || null,
    message: pix.message,
    receiverKey: pix.receiverKey ?? null,
    refunds: pix.refunds.map(({ id, rtrId, amount, status }) => ({ id, rtrId, amount, status })),
    resolution: pix.resolution ? resolutionView(pix.resolution) : null,
    raw: pix.raw,
    paidAt: isoTime(paidAtOf(pix)),
    receivedAt: isoTime(timeOfKey(pix.key)),
  };
}

export type PixView = ReturnType<typeof pixView>;
