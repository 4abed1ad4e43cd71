import { toJson } from '../core/json.js';
import {
  type ChargeEndingObservation,
  PIX_COMPONENTS,
  type PixComponents,
  type PixObservation,
  type PixRefund,
} from '../payments/observations.js';
import { type Adapter, type Finding, readPart } from './adapter.js';
import { type Fields, Unreadable } from './fields.js';
import { payoutFailed, payoutPaid, requirePix } from './findings.js';

// The Pix API of Banco Central do Brasil, with Pix Automático, and what Efí and Banco Inter add to it.

const MAX_RAW = 4096;
const PAYER_DOCUMENTS = ['pagador', 'gnExtras.pagador'].flatMap((payer) =>
  ['cpf', 'cnpj', 'cpfCnpj'].map((name) => `${payer}.${name}`),
);
const ENDINGS = new Map<string, ChargeEndingObservation['type']>([
  ['EXPIRADA', 'charge.expired'],
  ['REJEITADA', 'charge.failed'],
  ['CANCELADA', 'charge.cancelled'],
]);
const UNPAID_BOLETO = ['A_RECEBER', 'ATRASADO', 'CANCELADO', 'EXPIRADO', 'EM_PROCESSAMENTO', 'FALHA_EMISSAO'];

function readRefund(refund: Fields): PixRefund {
  const rtrId = refund.optionalId('rtrId') ?? null;
  const nature = refund.word('natureza');
  return {
    id: refund.optionalId('id') ?? rtrId ?? refund.id('id'),
    rtrId,
    amount: refund.reais('valor'),
    status: refund.id('status').toUpperCase(),
    ...(nature && nature !== 'ORIGINAL' && { nature }),
  };
}

function readComponents(parts: Fields): PixComponents | undefined {
  const amounts = PIX_COMPONENTS.map((name) => [name, parts.optionalReais(`${name}.valor`)] as const);
  const given = amounts.filter(([, cents]) => cents !== undefined);
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

const readPix = (pix: Fields, chargeTxid?: string): PixObservation => ({
  kind: 'pix',
  endToEndId: pix.id('endToEndId'),
  txid: pix.txid('txid') ?? chargeTxid,
  amount: pix.reais('valor'),
  components: readComponents(pix.at('componentesValor')),
  // A refund that cannot be read may have taken the money back, so the whole Pix counts as unreadable.
  refunds: pix.list('devolucoes').map(readRefund),
  payerDocument: PAYER_DOCUMENTS.map((path) => pix.text(path)).find(Boolean),
  payerName: pix.text('pagador.nome') ?? pix.text('gnExtras.pagador.nome'),
  message: pix.text('infoPagador'),
  receiverKey: pix.text('chave'),
  paidAt: pix.time('horario'),
});

function readReceived(pix: Fields, chargeTxid?: string): Finding[] {
  try {
    return [readPix(pix, chargeTxid)];
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const raw = toJson(pix.value).slice(0, MAX_RAW).toWellFormed();
    const ids = { endToEndId: pix.optionalId('endToEndId'), txid: pix.optionalId('txid') };
    return [{ kind: 'invalid', ...ids, reason: error.message, raw }];
  }
}

/** Efí lists the Pix that an account sends among those that it receives. */
const isEfiPayout = (item: Fields): boolean => item.word('tipo') === 'SOLICITACAO' || item.has('gnExtras.idEnvio');

function readEfiPayout(item: Fields): Finding[] {
  const status = item.word('status');
  if (item.list('devolucoes').length > 0) item.fail('devolucoes', 'tells of a payout that came back');
  if (status === 'EM_PROCESSAMENTO') return [];
  const payout = {
    references: item.references('gnExtras.idEnvio', 'endToEndId'),
    amount: item.reais('valor'),
  };
  if (status === 'REALIZADO') return payoutPaid(payout);
  return status === 'NAO_REALIZADO' ? payoutFailed(payout, item.word('gnExtras.erro.codigo')) : item.unknown('status');
}

const readListed = (item: Fields): Finding[] => (isEfiPayout(item) ? readEfiPayout(item) : readReceived(item));

/** An attempt has an end-to-end id before it is paid, so only the `pix` list shows a payment. */
function readRecurringCharge(charge: Fields): Finding[] {
  const status = charge.word('status');
  const received = charge.items('pix').flatMap((pix) => readReceived(pix, charge.optionalId('txid')));
  const rest = readPart(() => {
    const type = ENDINGS.get(status);
    if (type) return [{ kind: 'charge_ending', type, txid: charge.id('txid') }];
    if (received.length > 0) return [];
    if (status === 'CONCLUIDA') charge.fail('pix', 'is missing from a paid recurring charge, so its amount is unknown');
    return status === 'CRIADA' || status === 'ATIVA' ? [] : charge.unknown('status');
  });
  return [...received, ...rest];
}

const readRecurrence = (recurrence: Fields): Finding[] => [
  { kind: 'notice', topic: 'recurrence', reference: recurrence.id('idRec'), status: recurrence.word('status') },
];

function readInterBoleto(boleto: Fields): Finding[] {
  if (UNPAID_BOLETO.includes(boleto.word('situacao'))) return [];
  if (boleto.word('situacao') !== 'RECEBIDO') boleto.unknown('situacao');
  requirePix(boleto, 'origemRecebimento');
  return [
    {
      kind: 'pix',
      paymentId: boleto.id('codigoSolicitacao'),
      txid: boleto.txid('txid'),
      references: boleto.references('seuNumero'),
      amount: boleto.reais('valorTotalRecebido'),
      paidAt: boleto.time('dataHoraSituacao'),
    },
  ];
}

/** Inter's statuses for a failed payout are unconfirmed. */
function readInterPayout(payout: Fields): Finding[] {
  if (!['', 'PAGAMENTO'].includes(payout.word('tipoMovimentacao'))) payout.unknown('tipoMovimentacao');
  if (payout.word('status') !== 'EFETIVADO') payout.unknown('status');
  return payoutPaid({
    references: payout.references('codigoSolicitacao', 'endToEnd'),
    amount: payout.reais('valor'),
  });
}

function readUnwrapped(item: Fields): Finding[] {
  if (item.has('situacao')) return readInterBoleto(item);
  if (item.has('endToEnd') || item.has('tipoMovimentacao')) return readInterPayout(item);
  if (item.has('endToEndId')) return readListed(item);
  throw new Unreadable("It is not a callback of the Pix API: check the provider's kind");
}

/** A page of the API's GET /pix may have no list when it is empty. One that lists anything else is not understood. */
const isEmptyPage = (body: Fields): boolean =>
  body.has('parametros.paginacao') &&
  Object.keys(body.value ?? {}).every((name) => name === 'parametros' || !body.has(name));

const LISTS = { pix: readListed, cobsr: readRecurringCharge, recs: readRecurrence };

export const pix: Adapter = {
  read(body) {
    // Woovi's bodies have a `pix` object too, which must wait for the right kind and not be listed as an invalid Pix.
    const isForeign = body.has('pix.value') && !body.has('pix.valor');
    const lists = isForeign ? [] : Object.entries(LISTS).filter(([name]) => body.has(name));
    if (lists.length > 0)
      return lists.flatMap(([name, read]) => body.items(name).flatMap((item) => readPart(() => read(item))));
    if (body.word('evento') === 'TESTE_WEBHOOK' || isEmptyPage(body)) return [];
    return body.items().flatMap((item) => readPart(() => readUnwrapped(item)));
  },
};
