import type { PixStatus } from '../../core/vocabulary.js';
import { integer, nullable, table, text } from '../sql/table.js';

/** All callbacks about one Pix, merged. */
export const pix = table(
  'pix',
  {
    /** Its `endToEndId`, or a hash of an item that could not be read. */
    id: text(),
    key: integer(),
    provider: text(),
    txid: nullable(text()),
    amount: nullable(integer()),
    /** JSON. */
    refunds: text(),
    /** Empty once erased, so that a repeated callback does not bring it back. */
    payerDocument: nullable(text()),
    /** An invalid item as it came. */
    raw: nullable(text()),
    personalAt: nullable(integer()),
    status: text<PixStatus>(),
    reason: nullable(text()),
    tenant: nullable(integer()),
    chargeId: nullable(text()),
    /** Goes up with each change, so that a check knows whether it saw the latest. */
    revision: integer(),
    /** When it is next to be applied to its charge, or alerted about. */
    checkAt: nullable(integer()),
    alertedStatus: nullable(text<PixStatus>()),
  },
  ['id'],
);
