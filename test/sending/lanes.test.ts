import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LanePacer } from '../../src/delivery/lane-pacer.js';
import { TRACK } from '../../src/store/queue.js';
import { ok } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { merchantWithReceiver, suiteServer } from '../support/merchants.js';
import { onBothDatabases } from '../support/programs.js';

const SMALL = { endpointConcurrency: 4, totalConcurrency: 16 };
const USUAL = { endpointConcurrency: 32, totalConcurrency: 2048 };
const tracksOf = (tenant, count, track = TRACK.live) =>
  Array.from({ length: count }, (_, at) => ({ tenant, lane: at + 1, track }));
const loadOf = (slots) => slots.reduce((sum, { weight }) => sum + weight, 0);

/** A pacer whose tracks never run out of deliveries. */
function pacerWith(limits) {
  const clock = new TestClock(0);
  const pacer = new LanePacer(clock, limits);
  /** Sends all that the pacer allows, and gives the slots taken. */
  function send(refs = [], bodyBytes = 500) {
    for (const ref of refs) pacer.hint(ref, clock.now());
    const slots = [];
    for (let requests = pacer.plan(); requests.length > 0; requests = pacer.plan()) {
      for (const request of requests) {
        for (let left = request.oldest + request.newest; left > 0; left--)
          slots.push(...[pacer.take(request, bodyBytes) ?? []].flat());
      }
      for (const request of requests) pacer.hint(request, request.dueAt);
    }
    return slots;
  }
  function release(slots, answered) {
    for (const slot of slots) pacer.release(slot, answered);
  }
  return { clock, pacer, send, release };
}

describe('the pacer', () => {
  it('sends one request until it is answered, then up to the cap, and one again after a silence', () => {
    const { send, release } = pacerWith(SMALL);
    const first = send(tracksOf(1, 1));
    expect(first).toHaveLength(1);
    release(first, true);
    const many = send();
    expect(many).toHaveLength(4);
    release(many, false);
    expect(send()).toHaveLength(1);
  });

  it('tries the newest live delivery every half second while there is no answer, up to a quarter of the lane', () => {
    const { clock, pacer, send } = pacerWith(USUAL);
    send([...tracksOf(1, 1), ...tracksOf(2, 1, TRACK.retry)]);
    expect(pacer.wakeAt).toBe(500);
    const probes = Array.from({ length: 20 }, () => {
      clock.advance(500);
      return send();
    }).flat();
    expect(probes.map(({ track }) => track.ref.tenant)).toEqual(Array(7).fill(1));
  });

  it('sends fewer large bodies at a time', () => {
    const { send, release } = pacerWith(SMALL);
    release(send(tracksOf(1, 1), 64 * 1024), true);
    expect(send([], 64 * 1024)).toHaveLength(2);
  });

  it('lets a new delivery leave unclaimed only if its track answers, has room, and nothing waits before it', () => {
    const { pacer, send, release } = pacerWith(SMALL);
    const [ref] = tracksOf(1, 1);
    const takeAllSpare = () => [1, 2, 3, 4, 5].flatMap(() => pacer.takeSpare(ref, 500) ?? []);
    const first = takeAllSpare();
    release(first, true);
    const many = takeAllSpare();
    release(many, true);
    expect([first.length, many.length]).toEqual([1, 4]);
    release(send([ref]), true);
    expect(takeAllSpare()).toEqual([]);
  });

  it('waits until a track is due, whatever the wall clock does meanwhile', () => {
    const { clock, pacer } = pacerWith(SMALL);
    const [first, second] = tracksOf(1, 2);
    pacer.hint(first, 900);
    pacer.hint(second, 500);
    clock.jump(-3_600_000);
    clock.advance(499);
    expect([pacer.plan(), pacer.wakeAt]).toEqual([[], 500]);
    clock.advance(1);
    expect([pacer.plan(), pacer.wakeAt]).toMatchObject([[{ lane: 2 }], 900]);
  });

  it('keeps a quarter of a lane for new live deliveries, and gives the other tracks a share beside them', () => {
    const { pacer, send, release } = pacerWith(USUAL);
    const all = Object.values(TRACK).flatMap((track) => tracksOf(1, 1, track));
    release(send(all), true);
    const slots = send();
    expect(slots).toHaveLength(32);
    const live = slots.filter(({ track }) => track.ref.track === TRACK.live).length;
    expect(live).toSatisfy((count) => count >= 8 && count <= 24);
    const served = new Set();
    for (const slot of slots) {
      pacer.release(slot, true);
      for (const { track } of send()) served.add(track.ref.track);
    }
    expect(served.size).toBe(4);
  });

  it('gives one tenant at most half of the slots, whatever its bodies weigh', () => {
    for (const bodyBytes of [500, 250_000]) {
      const { send } = pacerWith(USUAL);
      const test = loadOf(send(tracksOf(1, 1000, TRACK.test), bodyBytes));
      const live = loadOf(send(tracksOf(1, 1000), bodyBytes));
      expect([test, live]).toEqual([256, 768]);
      expect(send(tracksOf(2, 1)).map(({ track }) => track.ref.tenant)).toEqual([2]);
    }
  });

  it('holds silent tracks to a quarter of the slots, shared by tenant', () => {
    const { send, release } = pacerWith(USUAL);
    release(send([...tracksOf(1, 600), ...tracksOf(2, 600), ...tracksOf(3, 1)]), false);
    const slots = send();
    expect(slots.length).toBeLessThanOrEqual(513);
    const own = slots.filter(({ track }) => track.ref.tenant === 3);
    for (let again = 0; again < 3; again++) {
      expect(own).toHaveLength(1);
      release(own.splice(0), false);
      own.push(...send().filter(({ track }) => track.ref.tenant === 3));
    }
  });

  it('keeps room for an idle lane however busy the others are', () => {
    const { send, release } = pacerWith(SMALL);
    release(send([1, 2, 3, 4].flatMap((tenant) => tracksOf(tenant, 1))), true);
    expect(send()).toHaveLength(12);
    expect(send(tracksOf(9, 1)).map(({ track }) => track.ref.tenant)).toEqual([9]);
  });

  it('pauses an overloaded lane, starts it again at half, and doubles that each second', () => {
    const { clock, pacer, send, release } = pacerWith(USUAL);
    release(send(tracksOf(1, 1)), true);
    const burst = send();
    release(burst.splice(0, 24), true);
    for (const slot of burst) {
      pacer.slowDown(slot.track.lane, 3000);
      pacer.release(slot, true);
    }
    const counts = [2999, 1, 1000].map((ms) => {
      clock.advance(ms);
      const slots = send();
      release(slots, true);
      return slots.length;
    });
    // The last eighth of the slots is kept from a backlog.
    expect(counts).toEqual([0, 4, 7]);
  });

  it('never passes its caps, and gives every track its turn', () => {
    const tenant = fc.tuple(fc.integer({ min: 1, max: 12 }), fc.subarray(Object.values(TRACK), { minLength: 1 }));
    const holds = (tenants, answers) => {
      const { pacer, send } = pacerWith(SMALL);
      const refs = tenants.flatMap(([count, tracks], at) => tracks.flatMap((track) => tracksOf(at + 1, count, track)));
      const inFlight = send(refs);
      const served = new Set();
      for (let step = 0; step < 5000 && served.size < refs.length; step++) {
        const slot = inFlight.shift();
        if (inFlight.length >= SMALL.totalConcurrency || slot.track.lane.load > SMALL.endpointConcurrency) return false;
        served.add(slot.track);
        pacer.release(slot, answers[step % answers.length]);
        inFlight.push(...send());
      }
      return served.size === refs.length;
    };
    const tenants = fc.array(tenant, { minLength: 1, maxLength: 12 });
    fc.assert(fc.property(tenants, fc.array(fc.boolean(), { minLength: 1 }), holds), { seed: 1, numRuns: 60 });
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
