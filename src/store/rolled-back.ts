/** Carries a dry run's result out of its transaction, which a throw rolls back. */
export class RolledBack<Result> extends Error {
  constructor(readonly result: Result) {
    super('A dry run is never committed');
  }
}

/** The result of work that ends by throwing `RolledBack`. */
export async function resultOfDryRun<Result>(running: Promise<unknown>): Promise<Result> {
  const outcome = await running.catch((error: unknown) => error);
  if (outcome instanceof RolledBack) return outcome.result;
  throw outcome;
}
