import { ApiError } from '#dist/core/errors.js';
import { toJson } from '#dist/core/json.js';
import { requireMerchant, requireOperator } from '#dist/http/access.js';
import { inputReader } from '#dist/http/input.js';
import { apiRoutes } from '#dist/http/routes.js';
import { ADMIN_KEY } from '../support/arauto.js';

/** By route id. Compiling a route's schemas costs more than a whole seed, and they are the same on every server. */
const inputReaders = new Map();

/**
 * A server's API without HTTP: `call(routeId, request)` runs a route's access check, validation and handler, and gives
 * `{ status, body }`. It throws where the server would answer 500.
 */
export function apiOf(context) {
  const routes = apiRoutes(context);
  return async (id, { params = {}, query = {}, body, tenant, headers }) => {
    const route = routes.find((each) => each.id === id);
    if (!inputReaders.has(id)) inputReaders.set(id, inputReader(route, context.config.limits));
    const request = {
      params,
      query,
      body: body && Buffer.from(JSON.stringify(body)),
      headers: { authorization: `Bearer ${ADMIN_KEY}`, 'x-arauto-tenant': tenant, ...headers },
      server: { takesOperatorKeys: true },
    };
    let status = route.status ?? 200;
    const reply = { code: (other) => (status = other) };
    try {
      const operator = route.access === 'admin' && (await requireOperator(context, route, request));
      const caller = !operator && route.access !== 'open' && (await requireMerchant(context, route, request));
      const input = await inputReaders.get(id)(request);
      const answer = await route.handle({ ...input, operator, caller, request, reply });
      return { status, body: JSON.parse(toJson(answer)) };
    } catch (error) {
      if (!(error instanceof ApiError) || error.statusCode === 500) throw error;
      return { status: error.statusCode, body: error.toBody('') };
    }
  };
}
