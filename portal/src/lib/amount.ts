// Thousands are grouped by one mark, and the cents follow the other.
const AMOUNT = /^(?<whole>\d+|[1-9]\d{0,2}(?<group>[.,])\d{3}(?:\k<group>\d{3})*)(?:(?<mark>[.,])(?<cents>\d{1,2}))?$/;

/** Cents from reais as people type them: `R$ 1.234,56`, `1,234.56`, `99,9`. Null unless it is an amount above zero. */
export function parseAmount(text: string): number | null {
  const parts = AMOUNT.exec(text.replace(/R\$|\s/gi, ''))?.groups;
  if (!parts?.whole || (parts.mark && parts.mark === parts.group)) return null;
  const cents = Number(parts.whole.replace(/\D/g, '') + (parts.cents ?? '').padEnd(2, '0'));
  return cents > 0 && Number.isSafeInteger(cents) ? cents : null;
}
