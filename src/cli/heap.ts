import { PerformanceObserver } from 'node:perf_hooks';
import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

/** The young generation's two semi-spaces together: Node 20's maximum. */
const MAX_YOUNG_BYTES = 32 * 1024 * 1024;

/** Keeps V8 from sizing the heap by the machine's memory, which costs about 200 MB under load and gains little speed. */
export function keepHeapSmall(): void {
  // It would grow to four times what is in use before a collection.
  setFlagsFromString('--heap-growing-percent=60');
  // V8 would take some objects of each request for long-lived and make them in the old generation, where they keep
  // the whole request alive long after its answer.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // The young generation's limit can only be given before Node starts, so its growth is stopped when it gets there.
  let mayGrow = true;
  new PerformanceObserver(() => {
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space')?.space_size ?? 0;
    if (mayGrow === young < MAX_YOUNG_BYTES) return;
    mayGrow = !mayGrow;
    setFlagsFromString(`--semi-space-growth-factor=${mayGrow ? 2 : 1}`);
  }).observe({ type: 'gc' });
}
