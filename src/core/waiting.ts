import type { Clock } from './clock.js';

/** Callers that come while `work` runs share that run, so that calls cannot pile up behind one that is stuck. */
export function singleFlight<Result>(work: () => Promise<Result>): () => Promise<Result> {
  let running: Promise<Result> | undefined;
  return () =>
    (running ??= work().finally(() => {
      running = undefined;
    }));
}

/** Gives `late` if `work` takes longer than that. The work itself goes on. */
export function within<Result>(clock: Clock, ms: number, work: Promise<Result>, late: Result): Promise<Result> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(ms, () => resolve(late));
    work.then(resolve, reject).finally(cancel);
  });
}
