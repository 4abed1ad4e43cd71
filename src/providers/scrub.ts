import { isObject, orderedObject, parseJson, toJson } from '../core/json.js';
import { bareDocument } from '../payments/documents.js';

// A kept callback may be in a format that no adapter knows, so nothing here relies on one.

const ERASED = '***';
/** Fields under which everything is about a person, or is free text. */
const PERSONAL = /customer|payer|pagador|devedor|recebedor|holder|address|metadata|tax_?id|bank_?account/i;
/** Fields that hold ids, statuses, amounts, times and the receiver's key. Any other value may be personal. */
const IMPERSONAL = new RegExp(
  [
    '(id|identifi(cation|er)|reference|code|codigo|endToEnd|solicitacao|seuNumero|^id(Envio|Rec))$',
    '(status|type|tipo\\w*|evento?|entity|subscription|situacao|origemRecebimento|natureza|flow|method|currency)$',
    'amount|val(ue|or)|^(paid|refunded|partial)$',
    '^(horario|time|created|updated|dataHora\\w*|dateCreated|paymentDate|createTimestamp|\\w+_at)$',
    '^(chave|key|pixKey)$',
  ].join('|'),
  'i',
);
/** A `reason` may be free text, but such a code tells a MED or a cash refund from an ordinary one. */
const REASON_CODE = /^([A-Z]{2}\d\d|fraud|[a-z]+Error)$/i;
const ID = /[\w-]+/g;
/** A CNPJ, which may have letters, or a CPF. */
const DOCUMENT =
  /(?<![0-9a-z])(?:[0-9a-z]{2}(?:\.?[0-9a-z]{3}){2}\/?[0-9a-z]{4}|\d{3}(?:\.?\d{3}){2})-?\d\d(?![0-9a-z])/gi;

/** Whether a body holds any of these ids, or of these bare documents in any punctuation. */
export function mentions(text: string, words: ReadonlySet<string>): boolean {
  const unescaped = text.replace(/\\\/|%2F/gi, '/');
  for (const [word] of unescaped.matchAll(ID)) if (words.has(word)) return true;
  for (const [document] of unescaped.matchAll(DOCUMENT)) if (words.has(bareDocument(document))) return true;
  return false;
}

function scrubbed(value: unknown, field: string, isPersonal: boolean): unknown {
  if (value === null || typeof value === 'boolean' || value === '') return value;
  if (Array.isArray(value)) return value.map((item) => scrubbed(item, field, isPersonal));
  if (isObject(value)) {
    const entries = Object.entries(value).filter(([name]) => !/\d{3}|[@\s]/.test(name));
    return orderedObject(
      entries.map(([name, part]) => [name, scrubbed(part, name, isPersonal || PERSONAL.test(name))]),
    );
  }
  const text = typeof value === 'string' ? value : toJson(value);
  // An id may be made of a document, and a Pix key may be one, or an e-mail address or a phone number.
  const mayIdentify = /@|^\+|\p{L} /u.test(text) || text.search(DOCUMENT) >= 0;
  const isNeeded = IMPERSONAL.test(field) || (/reason$/i.test(field) && REASON_CODE.test(text));
  return !isPersonal && isNeeded && !mayIdentify ? value : ERASED;
}

/** A body with only its ids, statuses, amounts and times, so that it can still be read. Null if it is not JSON. */
export function scrubbedBody(text: string): string | null {
  try {
    return toJson(scrubbed(parseJson(text), '', false));
  } catch {
    return null;
  }
}

function itemsAbout(value: unknown, words: ReadonlySet<string>): unknown {
  if (isObject(value))
    return orderedObject(Object.entries(value).map(([name, part]) => [name, itemsAbout(part, words)]));
  const own = Array.isArray(value) ? value.filter((item) => mentions(toJson(item), words)) : [];
  return own.length > 0 ? own : value;
}

/** A body without the items of its lists that are about others, since one callback may tell of many people's payments. */
export function bodyAbout(text: string, words: ReadonlySet<string>): string {
  try {
    return toJson(itemsAbout(parseJson(text), words));
  } catch {
    return text;
  }
}
