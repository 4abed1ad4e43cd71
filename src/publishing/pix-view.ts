import { timeOfKey } from '../core/ids.js';
import { isoTime } from '../core/time.js';
import type { StoredPix } from '../store/pix.js';

export function pixView(pix: StoredPix, tenantId: string | undefined) {
  return {
    endToEndId: pix.status === 'invalid' ? pix.id.split(' ')[1] || null : pix.id,
    txid: pix.txid,
    amount: pix.amount,
    status: pix.status,
    reason: pix.reason,
    tenant: tenantId ?? null,
    chargeId: pix.chargeId,
    payerDocument: pix.payerDocument || null,
    refunds: pix.refunds.map(({ id, rtrId, amount, status }) => ({ id, rtrId, amount, status })),
    raw: pix.raw,
    receivedAt: isoTime(timeOfKey(pix.key)),
  };
}
