import { createHash } from 'node:crypto';
import { type Adapter, type Finding, readPart } from './adapter.js';
import type { Fields } from './fields.js';
import { requirePix, requireReais } from './findings.js';
import { headerOf, isSame, tokenProof } from './proofs.js';

// PagBank's Orders API. Amounts are cents. A callback is the whole order as it stands, with no event name.

const UNPAID = ['WAITING', 'IN_ANALYSIS', 'AUTHORIZED', 'DECLINED'];

function readCharge(charge: Fields, order: Fields): Finding[] {
  const status = charge.word('status');
  if (UNPAID.includes(status) || (status === 'CANCELED' && charge.optionalCents('amount.summary.paid') === 0))
    return [];
  if (status !== 'PAID' && status !== 'CANCELED') charge.unknown('status');
  requirePix(charge, 'payment_method.type');
  requireReais(charge, 'amount.currency');
  const amount = charge.cents('amount.summary.paid');
  const refundedTotal = charge.has('amount.summary.refunded') ? charge.cents('amount.summary.refunded', 0) : 0;
  if (status === 'CANCELED' && refundedTotal === 0) charge.fail('status', 'is CANCELED, but nothing was refunded');
  return [
    {
      kind: 'pix',
      endToEndId: charge.optionalId('payment_method.pix.end_to_end_id'),
      paymentId: charge.id('id'),
      // An order that is made with a QR code has no charge until it is paid, so the gateway knows only these.
      references: order.references('id', 'reference_id', 'qr_codes.0.id', 'qr_code.0.id'),
      amount,
      ...(refundedTotal > 0 && { refundedTotal }),
      payerDocument: charge.text('payment_method.pix.holder.tax_id'),
      payerName: charge.text('payment_method.pix.holder.name'),
      paidAt: charge.time('paid_at'),
    },
  ];
}

export const pagbank: Adapter = {
  proof: tokenProof((callback, token) => {
    const expected = createHash('sha256').update(`${token}-`).update(callback.bytes).digest('hex');
    return isSame(headerOf(callback, 'x-authenticity-token').toLowerCase(), expected);
  }),
  read(order) {
    if (!order.has('charges') && !order.word('id').startsWith('ORDE_')) order.unknown('charges');
    return order.items('charges').flatMap((charge) => readPart(() => readCharge(charge, order)));
  },
};
