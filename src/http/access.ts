import { isUtf8 } from 'node:buffer';
import type { FastifyRequest } from 'fastify';
import type { Context } from '../context.js';
import { isAllowed, type Operator, type StaffRole } from '../core/actor.js';
import { type Caller, fullAccess } from '../core/caller.js';
import { ApiError, invalid, roleForbidden } from '../core/errors.js';
import { OPERATOR_TENANT } from '../core/vocabulary.js';
import { unauthorized } from '../features/tenants/authenticator.js';
import { keyOfTenant } from '../features/tenants/tenants.js';
import type { Route } from './route.js';

type AccessRule = Pick<Route, 'access' | 'method' | 'roles' | 'operatorTenantRoles' | 'isScrape'>;

const MAX_ACTOR_LENGTH = 200;

const headerOf = ({ headers }: FastifyRequest, name: string): string =>
  String(headers[name.toLowerCase()] ?? '').trim();

function keyOf(request: FastifyRequest): string {
  const key = /^bearer\s+(.*)$/i.exec(headerOf(request, 'authorization'))?.[1] ?? headerOf(request, 'apikey');
  if (!key) throw unauthorized('Send a key as "Authorization: Bearer <key>"');
  return key;
}

/** A misspelt value would leave the call with more access than its sender meant, so only the two values are taken. */
function isNarrowed(request: FastifyRequest, header: string, narrow: string, wide: string): boolean {
  const value = headerOf(request, header).toLowerCase() || wide;
  if (value !== narrow && value !== wide) throw invalid(header, `must be ${narrow} or ${wide}`);
  return value === narrow;
}

/** The holder of the request's key, if that is an operator key, with the person named in X-Arauto-Actor. */
async function operatorOf(
  { authenticator }: Context,
  { isScrape }: AccessRule,
  request: FastifyRequest,
): Promise<Operator | undefined> {
  if (!request.server.takesOperatorKeys) return undefined;
  const operator = await authenticator.operator(keyOf(request), { isScrape });
  const header = headerOf(request, 'X-Arauto-Actor');
  if (!operator || !header) return operator;
  // Node reads a header as Latin-1, which is what fetch sends. curl sends a name such as "João" as UTF-8.
  const bytes = Buffer.from(header, 'latin1');
  const onBehalfOf = isUtf8(bytes) ? bytes.toString() : header;
  if (onBehalfOf.length > MAX_ACTOR_LENGTH)
    throw invalid('X-Arauto-Actor', `must have at most ${MAX_ACTOR_LENGTH} characters`);
  return { ...operator, actor: { ...operator.actor, onBehalfOf } };
}

function requireRole({ role }: Operator, allowed: readonly StaffRole[] | undefined): void {
  if (!isAllowed(role, allowed)) throw roleForbidden(role, 'call this route');
}

/** The caller of an operator's route, if its role may call this one. */
export async function requireOperator(context: Context, rule: AccessRule, request: FastifyRequest): Promise<Operator> {
  const operator = await operatorOf(context, rule, request);
  if (!operator) throw unauthorized('This route takes the admin key or a staff key');
  requireRole(operator, rule.roles);
  return operator;
}

async function actingForTenant(
  context: Context,
  { roles = [], operatorTenantRoles = [] }: AccessRule,
  request: FastifyRequest,
  operator: Operator,
): Promise<Caller> {
  const tenant = headerOf(request, 'X-Arauto-Tenant');
  if (!tenant) throw unauthorized('On a merchant route, an operator key needs the header X-Arauto-Tenant');
  requireRole(operator, tenant === OPERATOR_TENANT ? [...roles, ...operatorTenantRoles] : roles);
  return { ...fullAccess(await keyOfTenant(context, tenant), operator.actor), canManage: operator.role === 'owner' };
}

/** The caller of a merchant route, if it may call this one. */
export async function requireMerchant(
  context: Context,
  rule: AccessRule,
  request: FastifyRequest,
  { counted = true } = {},
): Promise<Caller> {
  const operator = await operatorOf(context, rule, request);
  const caller = operator
    ? await actingForTenant(context, rule, request, operator)
    : await context.authenticator.merchant(keyOf(request), { counted });
  if (isNarrowed(request, 'X-Arauto-Mode', 'test', 'live')) caller.onlyTests = true;
  const askedReadOnly = isNarrowed(request, 'X-Arauto-Can-Manage', 'false', 'true');
  if (askedReadOnly) caller.canManage = false;
  if (rule.access === 'sandbox' && !caller.mayUseSandbox)
    throw new ApiError(403, 'TEST_KEY_REQUIRED', 'The sandbox takes a test key (ak_test_…)');
  if (rule.access === 'live' && caller.onlyTests)
    throw new ApiError(403, 'LIVE_KEY_REQUIRED', 'This route is not for a test key');
  // A staff key may make the few changes that its role allows, such as a replay, although it manages nothing.
  const mayWrite = operator ? !askedReadOnly : caller.canManage;
  if (rule.method !== 'GET' && !mayWrite) throw new ApiError(403, 'READ_ONLY', 'This key can only read');
  return caller;
}
