import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { notFound } from '../../core/errors.js';
import { timeline } from './timeline.js';

/** What became of a test payment's events, and of its disputes'. A test key sees deliveries to test endpoints only. */
export async function sandboxTimeline(context: Context, caller: Caller, id: string) {
  const [tenant, { data }] = await Promise.all([
    context.tenantCache.current(caller.tenant),
    timeline(context, caller.tenant, id),
  ]);
  const entries = data.filter(({ test }) => test);
  if (!entries.some((entry) => entry.id === id)) throw notFound('test payment');
  const testEndpoints = new Set(
    [...tenant.endpoints.values()].filter(({ mode }) => mode === 'test').map(({ id }) => id),
  );
  const isVisible = (endpointId: string | null) => !caller.onlyTests || testEndpoints.has(endpointId ?? '');
  return entries.map(({ kind, id, events, ignored }) => ({
    kind,
    id,
    ignored,
    events: events.map((event) => ({
      ...event,
      deliveries: event.deliveries.filter(({ endpointId }) => isVisible(endpointId)),
    })),
  }));
}
