import type { FastifyRequest } from 'fastify';
import type { Context } from '../context.js';
import type { Caller } from '../core/caller.js';
import { ApiError, invalid } from '../core/errors.js';
import { unauthorized } from '../features/tenants/authenticator.js';
import { keyOfTenant } from '../features/tenants/tenants.js';
import type { Route } from './route.js';

const headerOf = ({ headers }: FastifyRequest, name: string): string =>
  String(headers[name.toLowerCase()] ?? '').trim();

export function keyOf(request: FastifyRequest): string {
  const key = /^bearer\s+(.*)$/i.exec(headerOf(request, 'authorization'))?.[1] ?? headerOf(request, 'apikey');
  if (!key) throw unauthorized('Send a key as "Authorization: Bearer <key>"');
  return key;
}

/** A header that narrows a call must not be misread as absent, so anything but its two values is refused. */
function says(request: FastifyRequest, header: string, narrow: string, wide: string): boolean {
  const value = headerOf(request, header).toLowerCase() || wide;
  if (value !== narrow && value !== wide) throw invalid(header, `must be ${narrow} or ${wide}`);
  return value === narrow;
}

async function holderOf(context: Context, request: FastifyRequest, counted: boolean): Promise<Caller> {
  const { authenticator } = context;
  const key = keyOf(request);
  if (!authenticator.isAdmin(key)) return authenticator.merchant(key, { counted });
  const tenant = headerOf(request, 'X-Arauto-Tenant');
  if (!tenant) throw unauthorized('On a merchant route, the admin key needs the header X-Arauto-Tenant');
  return {
    tenant: await keyOfTenant(context, tenant),
    onlyTests: false,
    canManage: true,
    mayUseSandbox: true,
    expiresAt: null,
  };
}

export function requireAdmin({ authenticator }: Context, request: FastifyRequest): void {
  if (!authenticator.isAdmin(keyOf(request))) throw unauthorized('This route takes the admin key');
}

/** The caller of a merchant route, if it may call this one. */
export async function requireMerchant(
  context: Context,
  { access, method }: Pick<Route, 'access' | 'method'>,
  request: FastifyRequest,
  { counted = true } = {},
): Promise<Caller> {
  const caller = await holderOf(context, request, counted);
  if (says(request, 'X-Arauto-Mode', 'test', 'live')) caller.onlyTests = true;
  if (says(request, 'X-Arauto-Can-Manage', 'false', 'true')) caller.canManage = false;
  if (access === 'sandbox' && !caller.mayUseSandbox)
    throw new ApiError(403, 'TEST_KEY_REQUIRED', 'The sandbox takes a test key (ak_test_…)');
  if (access === 'live' && caller.onlyTests)
    throw new ApiError(403, 'LIVE_KEY_REQUIRED', 'This route is not for a test key');
  if (method !== 'GET' && !caller.canManage) throw new ApiError(403, 'READ_ONLY', 'This key can only read');
  return caller;
}
