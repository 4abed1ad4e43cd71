import { sql } from 'kysely';
import { timeOfKey } from '../../../core/ids.js';
import type { HoldReason } from '../../../core/vocabulary.js';
import type { ChargeState } from '../../../payments/charge-state.js';
import { asSeenBy } from '../../../payments/ledger/accounts.js';
import { type Link, MAX_LISTED_PIX, pixName, referenceName } from '../../../payments/ledger/links.js';
import { blankPix, isSameCharge, mergedRefunds, type Pix, type PixRole } from '../../../payments/ledger/pix.js';
import { refundFinder } from '../../../payments/ledger/refunds.js';
import { settle } from '../../../payments/ledger/settle.js';
import { standingOf, troubleOf } from '../../../payments/ledger/standing.js';
import type { PixRefund } from '../../../payments/observations.js';
import { insertNewInto, updateOf } from '../../sql/bulk.js';
import { db } from '../../sql/query.js';
import { perRow } from '../../sql/statement.js';
import { flag, integer, nullable, table, text } from '../../sql/table.js';
import { inChunks, type Step, type StepContext } from '../step.js';
import { editLinks } from './ledger-links.js';

// Each Pix keeps the verdict that format 1 gave it. One that today's rules see differently is left open for the desk.

interface OldPix {
  id: string;
  key: number;
  provider: string;
  providerRevokedAt: number | null;
  txid: string | null;
  amount: number | null;
  /** JSON: its refunds. */
  record: string;
  payerDocument: string | null;
  status: string;
  reason: string | null;
  tenant: number | null;
  chargeId: string | null;
  checkAt: number | null;
  alerted: string | null;
}

interface ChargeRow {
  tenant: number;
  id: string;
  record: string;
  medCases: number;
}

type LinkOf = (name: string) => Omit<Link, 'name'>;

const CHUNK = 200;
/** The default of `limits.refunds`, which format 1 did not have. */
const MAX_REFUNDS = 500;
/** Begins the id of an item that is set aside. It sorts before any other id, so the walk does not come upon the item. */
const ASIDE = '!';

const optionalText = nullable(text());
const changing = {
  alias: optionalText,
  revoked: flag(),
  txid: optionalText,
  paidAt: integer(),
  payerName: optionalText,
  status: text(),
  reason: optionalText,
  open: flag(),
  returned: integer(),
  checkAt: nullable(integer()),
  alerted: optionalText,
  record: text(),
};
const SAVE = updateOf(
  table('pix', { id: text(), ...changing }, ['id']),
  Object.keys(changing) as (keyof typeof changing)[],
);
const INSERT = insertNewInto(table('pix', { id: text(), key: integer(), provider: text(), ...changing }, ['id']));
const CHARGE = perRow({ tenant: integer(), id: text() }, ({ tenant, id }) =>
  db
    .selectFrom(
      sql<ChargeRow>`(SELECT c.tenant, c.id, c.record,
    (SELECT COUNT(*) FROM resources m WHERE m.tenant = c.tenant AND m.charge_id = c.id AND m.test + 0 = 0) AS med_cases
    FROM resources c WHERE c.tenant = ${tenant} AND c.id = ${id} AND c.test = 0 AND c.kind = 'charge')`.as('found'),
    )
    .selectAll(),
);

function rolesOf(old: OldPix, refunds: PixRefund[], charge: ChargeRow, linkOf: LinkOf): PixRole[] {
  const { state } = JSON.parse(charge.record) as { state: ChargeState };
  const find = refundFinder(refunds);
  const reported = (state.reportedRefunds ?? [])
    .filter((report) => (report.pix ? report.pix === old.id : find(report) || report.end_to_end_id === old.id))
    .map(({ id, amount, end_to_end_id }) => ({ id, amount, end_to_end_id }));
  // A Pix that a MED had emptied was called applied even when another went on to pay.
  const pays = old.status === 'applied' && state.end_to_end_id === old.id && state.status !== 'pending';
  const reason = pays ? null : ((old.reason as HoldReason | null) ?? 'taken_by_med');
  const own = {
    tenant: charge.tenant,
    id: charge.id,
    linked: true,
    pays,
    reason,
    reported,
    disputed: charge.medCases > 0,
  };
  const others = linkOf(pixName(old.id)).claims.filter(
    (claim) => pays && claim.as === 'payment' && !isSameCharge(claim, own),
  );
  return [own, ...others.map(({ tenant, id }) => ({ tenant, id, linked: true, pays, reason: null, reported: [] }))];
}

/** Whether what the merchant was told of this Pix's refunds is not what the ledger makes of them. */
function isSeenDifferently(pix: Pix, { record }: ChargeRow): boolean {
  const { state } = JSON.parse(record) as { state: ChargeState };
  const [role] = pix.roles;
  if (!role || !state.amount_refunded) return false;
  // Format 1 took a report of this Pix's refund for one of the paying Pix, if the report came first.
  if (!role.pays)
    return pix.refunds.some(({ rtrId }) => rtrId && state.refunds?.some((told) => told.end_to_end_id === rtrId));
  const isOverpaid = (pix.amount ?? 0) > state.amount;
  const settled = settle({ ...state, statedTotal: isOverpaid ? undefined : state.statedTotal }, [asSeenBy(role, pix)]);
  return settled.state.amount_refunded !== state.amount_refunded;
}

function upgraded(old: OldPix, charge: ChargeRow | undefined, linkOf: LinkOf) {
  const isInvalid = old.status === 'invalid';
  const stored = JSON.parse(old.record) as (PixRefund & { med: boolean })[];
  const refunds = mergedRefunds(
    [],
    stored.map(({ med, ...refund }) => ({ ...refund, nature: med ? 'MED' : undefined })),
  );
  const roles = charge ? rolesOf(old, refunds, charge, linkOf) : [];
  const pix: Pix = {
    ...blankPix(old.id, old.key, old.provider),
    endToEndId: isInvalid ? old.id.split(' ').at(-1) || null : old.id,
    txid: old.txid === '***' ? null : old.txid,
    amount: old.amount,
    refunds,
    roles,
    revoked: old.providerRevokedAt !== null && old.status !== 'applied',
    invalid: isInvalid ? (old.reason ?? 'It could not be read') : undefined,
  };
  if (!isInvalid) linkOf(pixName(pix.id)).pix = [pix.id];
  const ofTxid = pix.txid && !isInvalid ? linkOf(referenceName(pix.txid)) : undefined;
  if (ofTxid && (ofTxid.pix?.length ?? 0) < MAX_LISTED_PIX) ofTxid.pix = [...(ofTxid.pix ?? []), pix.id];
  else if (ofTxid) ofTxid.crowded = true;

  pix.rulesChanged = (charge && old.checkAt === null && isSeenDifferently(pix, charge)) || undefined;
  const standing = standingOf(pix);
  // Format 1 looked at an unmatched Pix again a minute after its alert. Any other check is work that it had left undone.
  const isDone = old.checkAt === null || (old.alerted === 'unmatched' && !charge && !ofTxid?.claims.length);
  return {
    ...standing,
    id: pix.id,
    key: pix.key,
    provider: pix.provider,
    alias: pix.endToEndId === pix.id ? null : pix.endToEndId,
    revoked: Boolean(pix.revoked),
    txid: pix.txid,
    paidAt: timeOfKey(pix.key),
    payerName: old.payerDocument === '' ? '' : null,
    checkAt: isDone ? null : old.checkAt,
    alerted: isDone ? troubleOf(standing) : old.alerted,
    record: JSON.stringify({
      endToEndId: pix.endToEndId,
      references: [],
      refunds,
      rulesChanged: pix.rulesChanged,
      roles,
    }),
  };
}

/**
 * Format 1 stored any number of refunds, and could then run out of memory applying them, again at each start. Such a
 * Pix becomes an invalid item of the desk. If it was linked, it also stays as it was before that callback.
 */
function withExcessSetAside(old: OldPix, charge: ChargeRow | undefined): OldPix[] {
  const refunds = JSON.parse(old.record) as PixRefund[];
  if (old.checkAt === null || old.status === 'invalid' || refunds.length <= MAX_REFUNDS) return [old];
  const reason = `It is past the limit of ${MAX_REFUNDS} refunds of one Pix (limits.refunds)`;
  const aside = { ...old, status: 'invalid', reason, tenant: null, chargeId: null, checkAt: null };
  if (!charge) return [aside];
  const { state } = JSON.parse(charge.record) as { state: ChargeState };
  const announced = new Set(state.refunds?.flatMap(({ id, end_to_end_id }) => [id, end_to_end_id ?? id]));
  const applied = refunds.filter(({ id, rtrId }) => announced.has(id) || announced.has(rtrId ?? id));
  return [
    { ...old, checkAt: null, record: JSON.stringify(applied) },
    { ...aside, id: `${ASIDE} ${old.id}`, amount: null },
  ];
}

async function upgradeChunk({ connection }: StepContext, rows: OldPix[]): Promise<void> {
  const nameOf = (tenant: number | null, id: string | null): string => `${tenant}:${id}`;
  const wanted = new Map(
    rows.flatMap(({ tenant, chargeId: id }) => (tenant && id ? [[nameOf(tenant, id), { tenant, id }]] : [])),
  );
  const charges = new Map(
    (await connection.each(CHARGE, [...wanted.values()])).map((row) => [nameOf(row.tenant, row.id), row]),
  );
  const names = rows.flatMap(({ id, txid }) => [pixName(id), ...(txid ? [referenceName(txid)] : [])]);
  const chargeOf = ({ tenant, chargeId }: OldPix) => charges.get(nameOf(tenant, chargeId));
  const saved = await editLinks(connection, names, (linkOf) =>
    rows.flatMap((old) => withExcessSetAside(old, chargeOf(old))).map((old) => upgraded(old, chargeOf(old), linkOf)),
  );
  connection.write(SAVE, saved);
  connection.write(
    INSERT,
    saved.filter(({ id }) => id.startsWith(`${ASIDE} `)),
  );
}

export const upgradePix: Step = {
  name: '2/ledger-pix',
  run: (context) =>
    inChunks<OldPix>(
      context,
      (last) =>
        context.connection.all(sql<OldPix>`SELECT id, key, provider, txid, amount, record, payer_document, status, reason,
            tenant, charge_id, check_at, alerted,
            (SELECT revoked_at FROM providers WHERE providers.id = pix.provider) AS provider_revoked_at
          FROM pix WHERE (key, id) > (${last?.key ?? 0}, ${last?.id ?? ''}) ORDER BY key, id LIMIT ${CHUNK}`),
      (rows) => upgradeChunk(context, rows),
    ),
};
