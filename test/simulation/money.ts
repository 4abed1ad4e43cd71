import assert from 'node:assert/strict';
import { reconcile } from '#dist/features/pix/reconciliation.js';
import { chargeName } from './merchants.js';
import { PART_REFUND } from './payments.js';

// The ledger's rows and events are held against the simulation's own books, which share no code with it.

const sum = (items) => items.reduce((total, { amount }) => total + amount, 0);
const looseRefundsOf = (charge) => (charge.looseRefunds?.size ?? 0) * PART_REFUND;
const eventsOf = ({ events }, charge, name) =>
  events.filter((event) => event.tenant === charge.tenant && event.resource === charge.key && event.name === name);
const storedCharge = ({ charges }, { tenant, id }) =>
  charges.find((charge) => charge.tenant === tenant && charge.id === id && !charge.test);

/** Where the cents of a Pix are that have not gone back. It throws if they are nowhere. */
function placeOf(row, pix, seen) {
  const { id, status, open, tenant, chargeId } = row;
  if (status !== 'applied') {
    assert(open || pix.mayBeDismissed, `Money is not conserved: ${id} pays nothing, and is not on the desk`);
    return open ? 'open' : 'dismissed';
  }
  const charge = storedCharge(seen, { tenant, id: chargeId });
  const isItsOwn = [pix.charge, ...(pix.mayPay ?? [])].some((each) => chargeName(each) === chargeName(charge));
  assert(isItsOwn, `${id} pays ${chargeName(charge)}, which nobody named for it`);
  assert(
    eventsOf(seen, charge, 'charge.paid').length + eventsOf(seen, charge, 'charge.refunded').length > 0,
    `Money is not conserved: ${id} pays ${chargeName(charge)}, whose merchant was not told`,
  );
  return 'applied';
}

function checkRefunds(row, pix) {
  const least = sum(pix.refunds.filter(({ acknowledged }) => acknowledged));
  const charges = [...new Set([pix.charge, ...(pix.mayPay ?? [])])];
  const loose = charges.reduce((total, charge) => total + looseRefundsOf(charge), 0);
  const most = Math.min(pix.amount, sum(pix.refunds.filter(({ told }) => told)) + loose);
  assert(
    row.returned >= least && row.returned <= most,
    `Money is not conserved: ${row.returned} of ${row.id} went back, and not between ${least} and ${most}`,
  );
}

function checkCharge(charge, { seen, payments }) {
  const name = chargeName(charge);
  const own = payments.charges.find((each) => chargeName(each) === name);
  const paid = eventsOf(seen, charge, 'charge.paid');
  assert(paid.length <= 1, `${name} was announced as paid ${paid.length} times`);
  const hasCause = payments.vouchedFor.has(name) || own?.pix.some(({ fits, told }) => fits && told);
  assert(paid.length === 0 || hasCause, `${name} was announced as paid, and nothing paid it`);
  if (!own) return;
  const paying = seen.pix.filter(
    ({ status, tenant, chargeId }) => status === 'applied' && tenant === own.tenant && chargeId === own.id,
  );
  assert(paying.length <= 1, `Money is not conserved: ${paying.length} Pix pay ${name}`);
  const refunded = Number(/"amount_refunded":(\d+)/.exec(charge.record)?.[1] ?? 0);
  assert(refunded <= own.amount, `Money is not conserved: ${name} has refunded more than its amount`);
  if (paying[0]?.amount !== own.amount || paying[0].reason === 'pays_two_charges') return;
  assert(
    refunded === paying[0].returned,
    `Money is not conserved: ${name} has refunded ${refunded}, and its Pix ${paying[0].returned}`,
  );
}

/** Each cent that was acknowledged is in exactly one place, and no cent is anywhere that nobody told of. */
export async function checkMoney(world) {
  const { seen, payments, driver } = world;
  for (const { id, acknowledged } of payments.pix.values())
    assert(!acknowledged || seen.pix.some((row) => row.id === id), `Money is not conserved: ${id} is lost`);
  const balance = { received: 0, applied: 0, returned: 0, open: 0, dismissed: 0 };
  for (const row of seen.pix) {
    const pix = payments.pix.get(row.id);
    assert(pix?.told && pix.amount === row.amount, `Money is not conserved: nobody paid ${row.amount} as ${row.id}`);
    checkRefunds(row, pix);
    balance.received += pix.amount;
    balance.returned += row.returned;
    if (row.returned < pix.amount) balance[placeOf(row, pix, seen)] += pix.amount - row.returned;
  }
  for (const charge of seen.charges) checkCharge(charge, world);
  for (const word of payments.unreadable)
    assert(
      seen.callbacks.some(({ body }) => body.includes(word)),
      `The unreadable callback ${word} was dropped`,
    );
  const { rows: _, ...reconciled } = await reconcile({ store: driver }, {});
  assert.deepEqual(reconciled, balance, 'Money is not conserved: the reconciliation differs from the Pix');
}

/** Once the jobs have caught up, a Pix that fits its charge has paid it, unless something else has. */
export function checkMoneyAtEnd({ seen, payments, calls }) {
  for (const row of seen.pix) {
    const { fits, charge, mayBeDismissed, mayPay, amount } = payments.pix.get(row.id);
    const stored = storedCharge(seen, charge);
    if (!stored || !fits || mayBeDismissed || mayPay || row.returned === amount) continue;
    // Once a document is erased, a charge that checks its payer holds each Pix for the desk.
    if (charge.checksPayer && calls.hasTriedErasure) continue;
    assert(['paid', 'refunded'].includes(stored.status), `${row.id} is ${row.status} beside its unpaid charge`);
  }
}
