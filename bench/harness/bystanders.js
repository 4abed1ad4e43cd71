import { quantile } from './rig.js';

const PER_SECOND = 200;

/** Tenants that get 200 payments a second, over connections that are already open, while long work goes on for another. */
export function bystanders(rig, arauto, tenants) {
  const delaysMs = [];
  return {
    async watch(seconds) {
      const load = { count: seconds * PER_SECOND, perSecond: PER_SECOND, tenants, keptOpen: true };
      delaysMs.push(...(await rig.deliver(arauto, load)).delaysMs);
    },
    /** Notes their waits from report to receipt since the last note. */
    noteWaits(note, when) {
      note(`Other tenants' p99 ${when}, ms`, quantile(delaysMs, 0.99));
      note(`Their worst wait ${when}, ms`, quantile(delaysMs.splice(0), 1));
    },
  };
}
