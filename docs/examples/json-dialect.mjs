// A JSON envelope with upper-case names, signed with a bare hex HMAC.
import { createHmac } from 'node:crypto';

const NAMES = {
  'charge.paid': 'COBRANCA_PAGA',
  'charge.expired': 'COBRANCA_EXPIRADA',
  'charge.refunded': 'COBRANCA_ESTORNADA',
  'payout.paid': 'SAQUE_PAGO',
};

/** @type {import('arauto').DialectModule} */
export default {
  render({ id, type, occurredAt, test, resource, refund }) {
    const name = NAMES[type];
    if (!name) return null;
    const conteudo = {
      id: resource.id,
      pedido: resource.external_id,
      valor: resource.amount,
      valor_estornado: refund?.amount,
      // An erasure takes the customer away, and the event is then rendered again.
      cliente: resource.customer?.name ?? null,
      dados: resource.metadata ?? {},
    };
    return { name, body: JSON.stringify({ notificacao_id: id, tipo: name, data: occurredAt, teste: test, conteudo }) };
  },

  headers({ body, secrets }) {
    // This format has room for one signature. During a rotation's grace, merchants still have the oldest secret.
    return { 'X-Exemplo-Assinatura': createHmac('sha256', secrets.at(-1)).update(body).digest('hex') };
  },
};
