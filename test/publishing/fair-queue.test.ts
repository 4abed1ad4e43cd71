import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { reportCommand, resourceOf } from '../../src/publishing/commands.js';
import { FairQueue } from '../../src/publishing/fair-queue.js';
import { readReport } from '../../src/publishing/report.js';
import { findResources } from '../../src/store/resources.js';
import { startForTest } from '../support/for-test.js';
import { onBothDatabases } from '../support/programs.js';

function queueOf(items) {
  const queue = new FairQueue();
  for (const item of items) queue.add(item.share, item);
  return queue;
}

it("gives each item once, in its share's order, in groups that pass the budget by one turn at most", () => {
  const item = fc.record({ share: fc.constantFrom('a', 'b', 'c'), weight: fc.integer({ min: 1, max: 300 }) });
  const property = fc.property(fc.array(item, { maxLength: 60 }), (items) => {
    const queue = queueOf(items);
    const taken = [];
    while (!queue.isEmpty) {
      const group = queue.take(200);
      expect(group.reduce((sum, { weight }) => sum + weight, 0)).toBeLessThan(200 + 20 + 300);
      taken.push(...group);
    }
    for (const name of 'abc')
      expect(taken.filter(({ share }) => share === name)).toEqual(items.filter(({ share }) => share === name));
  });
  fc.assert(property, { seed: 1 });
});

it('serves a light share in the group after a heavy one, however much the heavy one has', () => {
  const queue = queueOf([...Array(50).fill({ share: 'heavy', weight: 1000 }), { share: 'light', weight: 2 }]);
  expect([queue.take(1000), queue.take(1000)].map((group) => group.map(({ share }) => share))).toEqual([
    ['heavy'],
    ['light', 'heavy'],
  ]);
});

onBothDatabases('the publisher', (database) => {
  it("commits a tenant's one report with the first of another's thousands", async () => {
    const { server, createTenant } = await startForTest({ database, paused: true });
    const { context } = server;
    await Promise.all([createTenant({ id: 'busy' }), createTenant({ id: 'quiet' })]);
    const sent = [...Array(2000).fill('busy'), 'quiet'].map((tenant, at) => ({
      tenant,
      type: 'charge.paid',
      data: { id: `ch_${at}`, amount: 1 },
    }));
    const reports = [];
    for (const each of sent) reports.push(await readReport(context, each));
    const order = [];
    await Promise.all(
      reports.map((report, at) =>
        context.publisher.submit(reportCommand(report)).then(() => order.push(sent[at].tenant)),
      ),
    );
    expect(order.indexOf('quiet')).toBeLessThan(1001);
  });

  it.each([
    ['stored', true],
    ['sent just before', false],
  ])('weighs small refunds by their large charge, %s, and keeps their order', async (_when, waits) => {
    const { server, createTenant } = await startForTest({ database, paused: true });
    const { context } = server;
    await Promise.all([createTenant({ id: 'busy' }), createTenant({ id: 'quiet' })]);
    const commandOf = async (tenant, type, data) =>
      reportCommand(await readReport(context, { tenant, type, data: { id: 'ch_1', amount: 100, ...data } }));
    const paid = await commandOf('busy', 'charge.paid', { metadata: { note: 'x'.repeat(100_000) } });
    const ids = Array.from({ length: 30 }, (_, at) => `r${at}`);
    const refunds = await Promise.all(
      ids.map((id) => commandOf('busy', 'charge.refunded', { refund: { id, amount: 1 } })),
    );
    const small = await commandOf('quiet', 'charge.paid');

    const paying = context.publisher.submit(paid, 100_000);
    if (waits) await paying;
    const order = [];
    const refunding = refunds.map((command, at) => context.publisher.submit(command).then(() => order.push(ids[at])));
    await refunding[0];
    await Promise.all([context.publisher.submit(small).then(() => order.push('quiet')), ...refunding]);
    expect(order.indexOf('quiet')).toBeLessThan(15);
    const [{ payment }] = await findResources(context.store.reader, [resourceOf(paid)]);
    expect(payment.state.refunds.map(({ id }) => id)).toEqual(ids);
  });

  it('answers a committed report while the next group waits for a lock', async () => {
    const { server, createTenant } = await startForTest({ database, paused: true });
    const { context } = server;
    await Promise.all([createTenant({ id: 'free' }), createTenant({ id: 'locked' })]);
    const [first, second] = await Promise.all(
      ['free', 'locked'].map((tenant) =>
        readReport(context, { tenant, type: 'charge.paid', data: { id: 'ch_1', amount: 1 } }),
      ),
    );
    const answer = context.publisher.submit(reportCommand(first));
    await nextTurn();
    let waiting;
    await context.store.write(async (transaction) => {
      const locking = transaction.lockTenants([second.tenant]);
      waiting ??= context.publisher.submit(reportCommand(second));
      await locking;
      expect(await answer).toMatchObject({ outcome: 'published' });
    });
    expect(await waiting).toMatchObject({ outcome: 'published' });
  });
});
