import type { AlertType } from '../../config/alert-types.js';
import type { Standing } from '../../payments/ledger/standing.js';
import { flag, integer, nullable, table, text } from '../sql/table.js';

/** All that has been observed of one Pix. `Pix` and `Standing`, in payments/ledger/, explain the fields. */
export const pix = table(
  'pix',
  {
    id: text(),
    /** Its end-to-end id, if that is not `id`. */
    alias: nullable(text()),
    key: integer(),
    provider: text(),
    revoked: flag(),
    txid: nullable(text()),
    amount: nullable(integer()),
    /** The provider's time, or else when Arauto heard of it. */
    paidAt: integer(),
    payerDocument: nullable(text()),
    payerName: nullable(text()),
    message: nullable(text()),
    raw: nullable(text()),
    /** When it gained personal fields, while it has them. */
    personalAt: nullable(integer()),
    status: text<Standing['status']>(),
    reason: nullable(text()),
    open: flag(),
    returned: integer(),
    tenant: nullable(integer()),
    chargeId: nullable(text()),
    /** When a job is to link and judge it again. */
    checkAt: nullable(integer()),
    /** What its last alert was about, while it is open. */
    alerted: nullable(text()),
    /** JSON: the rest. */
    record: text(),
  },
  ['id'],
);

/** Where reports and callbacks find each other: one row for each txid, reference or id of a Pix. */
export const links = table('links', { name: text(), /** JSON: a `Link`. */ record: text() }, ['name']);

/** Events of the operator tenant that a commit has recorded without that tenant's lock. A job publishes them. */
export const operatorOutbox = table(
  'operator_outbox',
  { key: integer(), id: text(), type: text<AlertType>(), /** JSON. */ data: text() },
  ['key', 'id'],
);
