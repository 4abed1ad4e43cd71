import { sha256 } from '../../core/ids.js';
import { isObject, type JsonObject, RawJson, toJson } from '../../core/json.js';
import type { PixRefund } from '../../payments/charge-pix.js';
import { bareDocument } from '../../payments/documents.js';
import type { StoredPix } from '../../store/pix.js';

// Reads the Pix API's callback, and the ways in which providers depart from it.

export type IncomingPix = Pick<
  StoredPix,
  'id' | 'txid' | 'amount' | 'refunds' | 'payerDocument' | 'raw' | 'status' | 'reason'
>;

const MAX_RAW = 4096;

class Unreadable extends Error {}

/** The specification's own example has one object where its schema has a list. */
const listOf = (value: unknown): unknown[] => (value == null ? [] : [value].flat());

function textOf(value: unknown): string {
  if (value instanceof RawJson) return value.text;
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
}

const idOf = (value: unknown): string | null => (/^[!-~]{1,255}$/.test(textOf(value)) ? textOf(value) : null);

function required<T>(value: T | null, field: string, expected: string): T {
  if (value === null) throw new Unreadable(`${field} must be ${expected}`);
  return value;
}

/** From the digits, never through a floating-point number. */
function centsOf(value: unknown, field: string): number {
  const [, reais, cents = ''] = /^(\d{1,10})(?:\.(\d\d?))?$/.exec(textOf(value)) ?? [];
  return required(Number(`${reais}${cents.padEnd(2, '0')}`) || null, field, 'an amount such as "19.99"');
}

function readRefund(item: unknown): PixRefund {
  const { id, rtrId, valor, status, natureza } = required(
    isObject(item) ? item : null,
    'devolucoes',
    'a list of objects',
  );
  return {
    id: required(idOf(id) ?? idOf(rtrId), 'devolucoes.id', 'an identifier'),
    rtrId: idOf(rtrId),
    amount: centsOf(valor, 'devolucoes.valor'),
    status: required(idOf(status), 'devolucoes.status', 'a status such as DEVOLVIDO').toUpperCase(),
    med: /^MED/i.test(textOf(natureza)),
  };
}

function payerOf({ pagador, gnExtras }: JsonObject): string | null {
  const payers = [pagador, isObject(gnExtras) && gnExtras.pagador].filter(isObject);
  const documents = payers.flatMap(({ cpf, cnpj }) => [cpf, cnpj]).map((document) => bareDocument(textOf(document)));
  return documents.find(Boolean)?.slice(0, 32) ?? null;
}

function readPix(item: unknown): IncomingPix {
  const pix = required(isObject(item) ? item : null, 'pix', 'a list of objects');
  return {
    id: required(idOf(pix.endToEndId), 'endToEndId', 'an identifier'),
    txid: pix.txid == null || pix.txid === '' ? null : required(idOf(pix.txid), 'txid', 'an identifier'),
    amount: centsOf(pix.valor, 'valor'),
    // A refund that cannot be read may have taken the money back, so the whole Pix counts as unreadable.
    refunds: listOf(pix.devolucoes).map(readRefund),
    payerDocument: payerOf(pix),
    raw: null,
    status: 'unmatched',
    reason: null,
  };
}

function readItem(item: unknown): IncomingPix {
  try {
    return readPix(item);
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    const raw = toJson(item);
    const { endToEndId, txid }: JsonObject = isObject(item) ? item : {};
    // No `endToEndId` has a space, so this id never meets a readable Pix's.
    const id = `${sha256(raw).slice(0, 32)} ${idOf(endToEndId) ?? ''}`;
    const kept = raw.slice(0, MAX_RAW).toWellFormed();
    return {
      id,
      txid: idOf(txid),
      amount: null,
      refunds: [],
      payerDocument: null,
      raw: kept,
      status: 'invalid',
      reason: error.message,
    };
  }
}

/** Efí lists the Pix that an account sends among those that it receives. */
const isOutgoing = (item: unknown): boolean => isObject(item) && textOf(item.tipo).toUpperCase() === 'SOLICITACAO';

/** The received Pix of a callback. A body without any is a provider trying the URL. */
export function readCallback(body: unknown): IncomingPix[] {
  // A Pix that comes without its wrapper must not be taken for a try, and lost.
  const isBare = Array.isArray(body) || (isObject(body) && body.pix === undefined && 'endToEndId' in body);
  const items = listOf(isBare ? body : isObject(body) ? body.pix : null);
  return items.filter((item) => !isOutgoing(item)).map(readItem);
}
