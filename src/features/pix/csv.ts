import type { PixView } from '../../publishing/pix-view.js';

type Cell = string | number | boolean | null | undefined;

/** Amounts are whole cents, so that no spreadsheet has to guess at a decimal mark. */
const COLUMNS: Record<string, (pix: PixView) => Cell> = {
  paidAt: (pix) => pix.paidAt,
  endToEndId: (pix) => pix.endToEndId,
  txid: (pix) => pix.txid,
  amount: (pix) => pix.amount,
  remaining: (pix) => pix.remaining,
  status: (pix) => pix.status,
  reason: (pix) => pix.reason,
  open: (pix) => pix.open,
  provider: (pix) => pix.provider,
  tenant: (pix) => pix.tenant,
  chargeId: (pix) => pix.chargeId,
  payerDocument: (pix) => pix.payerDocument,
  payerName: (pix) => pix.payerName,
  message: (pix) => pix.message,
  receiverKey: (pix) => pix.receiverKey,
  receivedAt: (pix) => pix.receivedAt,
  resolution: (pix) => pix.resolution?.action,
  resolutionNote: (pix) => pix.resolution?.note,
  resolvedBy: (pix) => pix.resolution?.by,
  resolvedAt: (pix) => pix.resolution?.at,
};

/** A spreadsheet set to Brazil splits at semicolons, so a formula can begin after one too, or after a line break. */
const FORMULA = /(^|[;\t\r\n])(?=[\s"]*[=+\-@＝＋－＠])|^(?=[\t\r])/g;
/** A spreadsheet would drop a leading zero, round a long number, or read an exponent. */
const LOSES_DIGITS = /^(0\d+|\d{12,}|\d+e\d+)$/i;

/** A leading apostrophe is how a spreadsheet is told that a cell is text. */
function cellOf(value: Cell): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = LOSES_DIGITS.test(value) ? `'${value}` : value.replace(FORMULA, "$1'");
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** RFC 4180, with the byte order mark that makes Excel read accents. */
export async function* pixCsv(chunks: AsyncIterable<PixView[]>): AsyncGenerator<string> {
  const readers = Object.values(COLUMNS);
  yield `\uFEFF${Object.keys(COLUMNS).join(',')}\r\n`;
  for await (const chunk of chunks)
    yield chunk.map((pix) => `${readers.map((read) => cellOf(read(pix))).join(',')}\r\n`).join('');
}
