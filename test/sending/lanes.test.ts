import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Lanes } from '../../src/delivery/lanes.js';
import { ok } from '../support/arauto.js';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

const limits = { endpointConcurrency: 4, totalConcurrency: 16 };
const lanesOf = (tenant, count) => Array.from({ length: count }, (_, at) => ({ tenant, lane: at + 1 }));

/** Sends all that is planned for lanes with an endless backlog, and gives the slots taken. */
function send(lanes, refs = [], bodyBytes = 500) {
  for (const ref of refs) lanes.hint(ref, 0, 0);
  const wants = lanes.plan(0);
  lanes.endClaim();
  return wants.flatMap((want) => {
    lanes.hint(want, 0, 0);
    return Array.from({ length: want.count }, () => lanes.take(want, bodyBytes));
  });
}

function release(lanes, slots, answered) {
  for (const slot of slots) lanes.release(slot, answered);
}

describe('lanes', () => {
  it('send one request until it is answered, then up to the cap, and one again after a silence', () => {
    const lanes = new Lanes(limits);
    const first = send(lanes, lanesOf(1, 1));
    expect(first).toHaveLength(1);
    expect(send(lanes)).toEqual([]);
    release(lanes, first, true);
    const many = send(lanes);
    expect(many).toHaveLength(4);
    release(lanes, many, false);
    expect(send(lanes)).toHaveLength(1);
  });

  it('send fewer large bodies at a time', () => {
    const lanes = new Lanes(limits);
    release(lanes, send(lanes, lanesOf(1, 1), 64 * 1024), true);
    expect(send(lanes)).toHaveLength(2);
  });

  it('let a new delivery leave unclaimed only if they answer, have room, and nothing waits before it', () => {
    const lanes = new Lanes(limits);
    const [ref] = lanesOf(1, 1);
    const takeAllFree = () => [1, 2, 3, 4, 5].flatMap(() => lanes.takeIfFree(ref, 500, 0) ?? []);
    const first = takeAllFree();
    release(lanes, first, true);
    const many = takeAllFree();
    release(lanes, many, false);
    expect([first.length, many.length, takeAllFree().length]).toEqual([1, 4, 0]);
    release(lanes, send(lanes, [ref]), true);
    expect(takeAllFree()).toEqual([]);
  });

  it('wait until they are due', () => {
    const lanes = new Lanes(limits);
    lanes.hint({ tenant: 1, lane: 1 }, 900, 0);
    lanes.hint({ tenant: 1, lane: 2 }, 500, 0);
    expect([lanes.plan(499), lanes.wakeAt]).toEqual([[], 500]);
    expect([lanes.plan(500), lanes.wakeAt]).toMatchObject([[{ lane: 2 }], 900]);
  });

  it('give one tenant at most half of the slots', () => {
    const lanes = new Lanes(limits);
    expect(send(lanes, lanesOf(1, 100))).toHaveLength(8);
    expect(send(lanes, lanesOf(2, 1)).map(({ lane }) => lane.tenant)).toEqual([2]);
  });

  it('hold those that fell back to a quarter of the slots', () => {
    const lanes = new Lanes(limits);
    release(lanes, send(lanes, [...lanesOf(1, 6), ...lanesOf(2, 6)]), false);
    expect(send(lanes)).toHaveLength(4);
  });

  it('keep room for an idle lane however busy the others are', () => {
    const lanes = new Lanes(limits);
    release(
      lanes,
      send(
        lanes,
        [1, 2, 3, 4].flatMap((tenant) => lanesOf(tenant, 1)),
      ),
      true,
    );
    expect([1, 2, 3, 4, 5].flatMap(() => send(lanes))).toHaveLength(12);
    expect(send(lanes, lanesOf(9, 1)).map(({ lane }) => lane.tenant)).toEqual([9]);
  });

  it('never pass their caps, and give every lane its turn', () => {
    const counts = fc.array(fc.integer({ min: 1, max: 12 }), { minLength: 1, maxLength: 12 });
    const holds = (laneCounts, answers) => {
      const lanes = new Lanes(limits);
      const refs = laneCounts.flatMap((count, at) => lanesOf(at + 1, count));
      const inFlight = send(lanes, refs);
      const served = new Set();
      for (let step = 0; step < 2000 && served.size < refs.length; step++) {
        expect(inFlight.length).toBeLessThanOrEqual(limits.totalConcurrency);
        const slot = inFlight.shift();
        expect(slot.lane.load).toBeLessThanOrEqual(limits.endpointConcurrency);
        served.add(slot.lane);
        lanes.release(slot, answers[step % answers.length]);
        inFlight.push(...send(lanes));
      }
      expect(served.size).toBe(refs.length);
    };
    fc.assert(fc.property(counts, fc.array(fc.boolean(), { minLength: 1 }), holds), { seed: 1, numRuns: 100 });
  });
});

onBothDatabases('a receiver that hangs with 1,000 deliveries queued', (database) => {
  const arauto = suiteServer({ database });

  it('holds one socket, delays nobody, and gets them all once it answers', async () => {
    const held = [];
    const slow = await merchantWithReceiver(arauto, { answer: (response) => held.push(response) });
    const other = await merchantWithReceiver(arauto);
    for (const half of ['a', 'b']) {
      const report = (_, at) => ({ tenant: slow.id, type: 'charge.paid', data: { id: `ch_${half}${at}`, amount: 1 } });
      await ok(arauto.admin('POST', '/admin/v1/events/batch', { events: Array.from({ length: 500 }, report) }));
    }
    await slow.receiver.received(1);
    await slow.addEndpoint(other.receiver.url, ['payout.paid'], { adoptFailing: false });
    await slow.publish('payout.paid', { id: 'po_1', amount: 1 });
    await other.pay();
    await other.receiver.received(2);
    expect(held).toHaveLength(1);

    slow.receiver.answer = 200;
    held[0].end();
    await arauto.idle();
    expect(new Set(slow.receiver.requests.map(({ json }) => json.id)).size).toBe(1001);
    expect(slow.receiver.requests).toHaveLength(1001);
  });
});
