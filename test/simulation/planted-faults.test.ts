import { expect, it, onTestFinished, vi } from 'vitest';
import { orderedGate } from '#dist/delivery/options/ordered.js';
import { STILL_LEASED } from '#dist/store/queue.js';
import { useSimulation } from './simulation.js';

const MAX_SEEDS = 100;
const simulate = useSimulation('memory');

/** The broken invariant of the first seed that fails. That seed must fail in the same way again, and pass once mended. */
async function firstCatch({ falsify, mend = () => {} }) {
  const failureOf = (seed) =>
    simulate(seed, falsify).then(
      () => undefined,
      (error) => error,
    );
  for (let seed = 1; seed <= MAX_SEEDS; seed++) {
    const failure = await failureOf(seed);
    if (!failure) continue;
    expect(failure.cause.code, failure.message).toBe('ERR_ASSERTION');
    expect((await failureOf(seed))?.message).toBe(failure.message);
    mend();
    await simulate(seed);
    return failure.cause.message;
  }
  return undefined;
}

it('catches a server that records an outcome without holding its lease', async () => {
  const falsify = (statement, inputs, rows) =>
    statement === STILL_LEASED ? inputs.map(({ tenant, key, lease }) => ({ tenant, key, lease })) : rows;
  // The stale outcome lands on a delivery that has moved on. That shows as a repeat, a wrong count or a wrong log.
  expect(await firstCatch({ falsify })).toBeDefined();
});

it("catches a ledger that forgets a Pix's earlier refunds", async () => {
  const withoutRefunds = (row) => ({ ...row, record: JSON.stringify({ ...JSON.parse(row.record), refunds: [] }) });
  const falsify = (_statement, _inputs, rows) =>
    rows.map((row) => ('payerDocument' in row ? withoutRefunds(row) : row));
  expect(await firstCatch({ falsify })).toMatch(/^Money is not conserved/);
});

it("catches an ordered endpoint that lets a payment's later event pass", async () => {
  const admit = vi
    .spyOn(orderedGate, 'admit')
    .mockImplementation(async (_t, _tenant, _lane, due) => ({ admitted: due }));
  const mend = () => admit.mockRestore();
  onTestFinished(mend);
  expect(await firstCatch({ mend })).toMatch(/was sent out of order/);
});
