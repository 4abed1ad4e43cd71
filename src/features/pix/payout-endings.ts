import type { Context } from '../../context.js';
import { ApiError } from '../../core/errors.js';
import type { PayoutEndingObservation } from '../../payments/observations.js';
import { reportCommand } from '../../publishing/commands.js';
import type { Reader } from '../../store/driver.js';
import { payoutsByReference } from '../../store/links.js';
import { findResources } from '../../store/resources.js';
import { enterInChunks } from './chunks.js';
import { DIALECT_FAILED, isDialectFailure, type Obstacle } from './obstacles.js';

type Parts = Pick<Context, 'store' | 'publisher' | 'providerLines'>;

/** A reference is still listed after its payout has moved to another provider, so the payout's own state decides. */
async function payoutsNamedBy(reader: Reader, references: string[]) {
  const claims = await payoutsByReference(reader, references);
  const refs = claims.map(({ tenant, id }) => ({ tenant, id, test: false, kind: 'payout' as const }));
  return (await findResources(reader, refs)).flatMap(({ tenant, payment }) =>
    payment.kind === 'payout' && references.includes(payment.state.provider_reference ?? '')
      ? [{ tenant, id: payment.state.id, provider: payment.state.provider_id }]
      : [],
  );
}

async function endPayout(
  { store, publisher }: Parts,
  provider: string,
  { type, references, amount, failureCode }: PayoutEndingObservation,
): Promise<Obstacle[]> {
  const named = await payoutsNamedBy(store.quickReader, references);
  const [payout, ...others] = named.filter((each) => each.provider === provider);
  if (!payout) {
    const reason =
      named.length > 0
        ? 'The payout with this provider_reference does not have this provider as its provider_id'
        : 'No payout has been reported with this provider_reference';
    return [{ code: 'unknown_payout', reason }];
  }
  if (others.some(({ tenant, id }) => tenant !== payout.tenant || id !== payout.id))
    return [{ code: 'payout_refused', reason: 'Its references name several payouts' }];
  // The payout's own rules refuse another amount or currency, and an ending that contradicts an earlier one.
  const data = { id: payout.id, amount, currency: 'BRL', failure_code: failureCode };
  const result = await publisher.submit(
    reportCommand({ tenant: payout.tenant, test: false, content: { kind: 'payout', type, data }, source: 'provider' }),
  );
  if (!(result instanceof ApiError)) return [];
  if (isDialectFailure(result)) return [DIALECT_FAILED];
  if (result.statusCode !== 409) throw result;
  return [{ code: 'payout_refused', reason: `It contradicts the payout ${payout.id}: ${result.message}` }];
}

/** Ends each payout that is this provider's and has the same amount. Gives what stood in the way of the others. */
export async function endPayouts(parts: Parts, provider: string, endings: PayoutEndingObservation[]) {
  const obstacles: Obstacle[] = [];
  await enterInChunks(parts, provider, endings, async (chunk) => {
    obstacles.push(...(await Promise.all(chunk.map((each) => endPayout(parts, provider, each)))).flat());
  });
  return obstacles;
}
