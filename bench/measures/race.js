import { withContender } from '../contenders/index.js';

export const SINGLE = 'Deliveries a second, 1 report a request';
export const BATCHED = 'Deliveries a second, 100 reports a request';

/** Every contender in turn, round after round, each time newly started and then warmed up. */
export async function race({ rig, contenders, rounds, sized, record }) {
  for (let round = 0; round < rounds; round++) {
    for (const name of contenders) {
      await withContender(name, rig, async (contender) => {
        await rig.deliver(contender, { count: sized(10_000) });
        const steady = await rig.deliver(contender, { count: sized(10_000), perSecond: 1000 });
        record(SINGLE, name, (await rig.deliver(contender, { count: sized(40_000) })).perSecond);
        record(BATCHED, name, (await rig.deliver(contender, { count: sized(60_000), perRequest: 100 })).perSecond);
        record('p50 from report to receipt at 1,000 a second, ms', name, steady.p50);
        record('p99 from report to receipt at 1,000 a second, ms', name, steady.p99);
      });
    }
  }
}
