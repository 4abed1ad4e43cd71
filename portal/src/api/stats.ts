import type { Stats } from './types';

/** The deliveries that have not finished. */
export function queued(stats: Stats): number {
  return stats.PENDING + stats.PROCESSING + stats.FAILED;
}
