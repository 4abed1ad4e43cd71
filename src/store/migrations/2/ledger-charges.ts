import { sql } from 'kysely';
import { groupBy } from '../../../core/collections.js';
import type { ChargeEnding, ChargeState } from '../../../payments/charge-state.js';
import { type Claim, MAX_LISTED_PIX, pixName, referenceName } from '../../../payments/ledger/links.js';
import { sumOf } from '../../../payments/ledger/refunds.js';
import type { PublicRefund } from '../../../payments/schemas.js';
import { updateOf } from '../../sql/bulk.js';
import { db } from '../../sql/query.js';
import { perRow } from '../../sql/statement.js';
import { tenantTable, text } from '../../sql/table.js';
import { inChunks, type Step, type StepContext } from '../step.js';
import { editLinks } from './ledger-links.js';

// Format 1 kept a charge's conclusions. This works out observations that lead to the same ones, and runs no rule, so
// each charge reads as it did and nothing is announced.

interface OldRefund extends PublicRefund {
  /** The Pix whose callback told of it. Absent if the operator did. */
  pix?: string;
  heldPix?: string;
  /** What really went back of an overpaying Pix, where `amount` was cut to fit the charge. */
  returnedAmount?: number;
  key: string;
  counts: boolean;
}

interface OldCharge extends Omit<ChargeState, 'refunds'> {
  refunds?: OldRefund[];
  highestRefundedTotal?: number;
  /** Set while it was only presumed that `charge.paid` meant the Pix in `end_to_end_id`. */
  liftedHold?: string;
}

interface ChargeRow {
  tenant: number;
  key: number;
  id: string;
  test: boolean;
  record: string;
}

interface OldPix {
  id: string;
  tenant: number;
  chargeId: string;
  amount: number;
  status: string;
  reason: string | null;
}

const CHUNK = 200;
const ENDINGS: ChargeEnding[] = ['charge.failed', 'charge.cancelled', 'charge.expired'];

const SAVE = updateOf(tenantTable('resources', { record: text() }), ['record']);
const PIX = sql`SELECT id, tenant, charge_id, amount, status, reason FROM pix`;
const FIRST_PIX = perRow({ txid: text() }, ({ txid }) =>
  db
    .selectFrom(
      sql<OldPix>`(${PIX} WHERE txid = ${txid} AND tenant IS NOT NULL ORDER BY key LIMIT ${sql.lit(MAX_LISTED_PIX + 1)})`.as(
        'found',
      ),
    )
    .selectAll(),
);
const PIX_BY_ID = perRow({ id: text() }, ({ id }) =>
  db.selectFrom(sql<OldPix>`(${PIX} WHERE id = ${id} AND tenant IS NOT NULL)`.as('found')).selectAll(),
);

const orNone = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function upgraded(old: OldCharge, pix: OldPix[], erased: boolean): ChargeState {
  const { refunds = [], highestRefundedTotal, liftedHold, ...kept } = old;
  const isPaid = old.announced.includes('charge.paid');
  const payingId = old.end_to_end_id?.startsWith('D') ? undefined : old.end_to_end_id;
  const paying = pix.find(({ id, status }) => id === payingId && status === 'applied');
  const counted = refunds.filter(({ counts }) => counts);
  const total = Math.max(sumOf(counted), highestRefundedTotal ?? 0) || undefined;
  const shown = ({ id, amount, origin, reason, end_to_end_id }: OldRefund) => ({
    id,
    amount,
    origin,
    reason,
    end_to_end_id,
  });
  const reports = refunds
    .filter((refund) => !refund.pix)
    .map((refund) => ({
      ...shown(refund),
      amount: refund.returnedAmount ?? refund.amount,
      pix: refund.counts ? payingId : refund.heldPix,
    }));
  const announced = refunds.filter(({ key }) => old.announced.includes(key));
  const isNamed = isPaid && payingId !== undefined && !liftedHold;
  // Whether an erased charge had been locked to a payer is lost, so one that is still unpaid is taken to have been.
  const mayHaveBeenLocked = (erased && !isPaid) || pix.some(({ reason }) => reason === 'wrong_payer');
  return {
    ...kept,
    payerErased: (mayHaveBeenLocked && !old.expected_payer_document) || undefined,
    vouched: isPaid || undefined,
    namedPix: isNamed ? [payingId] : undefined,
    presumedPix: isPaid && liftedHold ? payingId : undefined,
    statedPix: isNamed || paying ? undefined : old.end_to_end_id,
    reportedRefunds: orNone(reports),
    // The change of an overpayment used to count as a refund, and the merchant has been told so.
    statedTotal: paying && paying.amount > old.amount ? total : highestRefundedTotal,
    ending: ENDINGS.find((type) => old.announced.includes(type)),
    knownPix: orNone([...new Set([...pix.slice(0, MAX_LISTED_PIX), paying ?? []].flat().map(({ id }) => id))]),
    crowded: new Set(pix.map(({ id }) => id)).size > MAX_LISTED_PIX || undefined,
    announced: old.announced.filter((key) => !key.startsWith('refund:')),
    announcedRefunds: orNone(announced.map(({ key, id, pix }) => ({ key, id, pix }))),
    // An underpayment that went back whole refunds its charge in full now. The desk shows that, and no event does.
    announcedTotal: paying && total && total >= paying.amount ? old.amount : total,
    fixedPix: counted.length > 0 && (isPaid || paying) ? payingId : undefined,
    amount_paid: paying && paying.amount !== old.amount ? paying.amount : undefined,
    amount_refunded: total,
    refunds: orNone(counted.map(shown)),
  };
}

function claimsOf(
  tenant: number,
  { id, txids = [], namedPix = [], reportedRefunds = [] }: ChargeState,
): [string, Claim][] {
  const refunded = new Set(reportedRefunds.flatMap(({ pix }) => (pix && !namedPix.includes(pix) ? pix : [])));
  const claims = (names: string[], as: Claim['as']) => names.map((name): [string, Claim] => [name, { tenant, id, as }]);
  return [
    ...claims(txids.map(referenceName), 'txid'),
    ...claims(namedPix.map(pixName), 'payment'),
    ...claims([...refunded].map(pixName), 'refund'),
  ];
}

async function upgradeChunk({ connection }: StepContext, rows: ChargeRow[]): Promise<void> {
  const charges = rows.map((row) => ({
    ...row,
    old: JSON.parse(row.record) as { state: OldCharge; erased?: boolean },
  }));
  const live = charges.filter(({ test }) => !test).map(({ old }) => old.state);
  const found = await Promise.all([
    connection.each(
      FIRST_PIX,
      live.flatMap(({ txids = [] }) => txids.map((txid) => ({ txid }))),
    ),
    connection.each(
      PIX_BY_ID,
      live.flatMap(({ end_to_end_id: id }) => (id ? { id } : [])),
    ),
  ]);
  const pixOfCharge = groupBy(found.flat(), ({ tenant, chargeId }) => `${tenant}:${chargeId}`);
  const claims: [string, Claim][] = [];
  const saved = charges.map(({ tenant, key, id, test, old }) => {
    const state = upgraded(old.state, (!test && pixOfCharge.get(`${tenant}:${id}`)) || [], Boolean(old.erased));
    if (!test) claims.push(...claimsOf(tenant, state));
    return { tenant, key, record: JSON.stringify({ ...old, state }) };
  });
  connection.write(
    SAVE,
    saved.filter(({ record }, at) => record !== rows[at]?.record),
  );
  await editLinks(
    connection,
    claims.map(([name]) => name),
    (linkOf) => {
      for (const [name, claim] of claims)
        if (linkOf(name).claims.length < MAX_LISTED_PIX) linkOf(name).claims.push(claim);
    },
  );
}

export const upgradeCharges: Step = {
  name: '2/ledger-charges',
  run: (context) =>
    inChunks<ChargeRow>(
      context,
      (last) =>
        context.connection.all(sql<ChargeRow>`SELECT tenant, key, id, test, record FROM resources
          WHERE (tenant, id, test) > (${last?.tenant ?? 0}, ${last?.id ?? ''}, ${Number(last?.test ?? 0)}) AND kind = 'charge'
          ORDER BY tenant, id, test LIMIT ${CHUNK}`),
      (rows) => upgradeChunk(context, rows),
    ),
};
