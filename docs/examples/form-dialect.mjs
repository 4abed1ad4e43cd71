// A form, with the merchant's secret as a static token in a header.
const NAMES = { 'charge.paid': 'pago', 'charge.expired': 'vencido', 'charge.refunded': 'estornado' };

/** @type {import('arauto').DialectModule} */
export default {
  render({ id, type, test, resource }) {
    const name = NAMES[type];
    if (!name) return null;
    const form = new URLSearchParams({
      notificacao: id,
      evento: name,
      transacao: resource.id,
      pedido: resource.external_id ?? '',
      valor: (resource.amount / 100).toFixed(2),
      nome: resource.customer?.name ?? '',
      sandbox: test ? '1' : '0',
    });
    return { name, body: form.toString() };
  },

  headers({ secrets }) {
    return { 'Content-Type': 'application/x-www-form-urlencoded', 'X-Exemplo-Token': secrets.at(-1) };
  },
};
