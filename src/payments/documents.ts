// CPF and CNPJ. A CNPJ may hold letters, and providers mask a payer's, mostly with asterisks.

export function bareDocument(document: string): string {
  if (/^\d*$/.test(document)) return document;
  const bare = document
    .toUpperCase()
    .replace(/[•#]/g, '*')
    .replace(/[^0-9A-Z*]/g, '');
  // A CPF has no letters, so an X in one is a mask.
  return /^[\dX*]{11}$/.test(bare) ? bare.replaceAll('X', '*') : bare;
}

export const looksLikeDocument = (text: string): boolean =>
  text.length >= 11 && text.length <= 20 && /^(\d{11}|[0-9A-Z]{12}\d\d)$/.test(bareDocument(text));

/** True only if what can be seen of the two documents rules out that they are the same. */
export function definitelyDiffer(expectedDocument: string, payerDocument: string): boolean {
  const expected = bareDocument(expectedDocument);
  const payer = bareDocument(payerDocument);
  if (![expected, payer].every((document) => /\d/.test(document))) return false;
  // A mask of unknown width hides where the visible characters stand.
  if ([expected, payer].some((document) => document.includes('*') && ![11, 14].includes(document.length))) return false;
  const [left, right] = [expected, payer].map(withLeadingZeros) as [string, string];
  if (left.length !== right.length) return true;
  return [...left].some((character, at) => character !== '*' && right[at] !== '*' && right[at] !== character);
}

/** A document that was once stored as a number has lost its leading zeros. */
const withLeadingZeros = (document: string): string => document.padStart(document.length <= 11 ? 11 : 14, '0');
