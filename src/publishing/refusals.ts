import { Type } from '@sinclair/typebox';
import { ApiError } from '../core/errors.js';
import { ForeignId, Line } from '../core/schema.js';
import { isoTime } from '../core/time.js';
import { validator } from '../core/validation.js';
import type { TenantCache } from '../delivery/tenant-cache.js';
import { DialectFailure } from '../dialects/dialect.js';
import { PAYMENT_KINDS, RESOURCE_KINDS } from '../payments/kinds.js';
import type { ResourceRef } from '../store/resources.js';
import { keepResource } from './announcing.js';
import { type Command, resourceName } from './commands.js';
import type { PlanContext } from './plan-context.js';

// A gateway that ignores a 400 or 409 loses an event, so a payment's timeline lists the reports that were refused.

const MAX_REFUSALS = 20;
const MAX_REASON = 500;

const readAddress = validator(
  Type.Object({
    tenant: Line(128),
    type: Line(128, { 'x-case': 'lower' }),
    test: Type.Optional(Type.Boolean()),
    data: Type.Object({ id: ForeignId() }),
  }),
);

/** Keeps the newest refusals of a payment that exists. A repeat takes the place of its earlier entry. */
export function noteRefusal(context: PlanContext, ref: ResourceRef, type: string, refusal: ApiError): void {
  // A dialect's error may quote personal data, which no erasure would find here. The operator gets an alert instead.
  if (refusal instanceof DialectFailure) return;
  const { code, message } = refusal;
  const name = resourceName(ref);
  const resource = context.snapshot.resources.get(name);
  if (!resource) return;
  const reason = message.slice(0, MAX_REASON);
  const others = resource.refused?.filter((each) => each.type !== type || each.reason !== reason) ?? [];
  const refused = [...others, { type, at: isoTime(context.keys.now), code, reason }].slice(-MAX_REFUSALS);
  keepResource(context, name, { ...resource, refused });
}

/** For a report that failed its checks. Undefined unless it still says which payment it is about. */
export async function refusalCommand(
  tenantCache: TenantCache,
  sent: unknown,
  refusal: ApiError,
): Promise<Command | undefined> {
  try {
    const { type, test = false, data, ...address } = readAddress(sent);
    const kind = RESOURCE_KINDS.find((each) => PAYMENT_KINDS[each].types.some((known) => known === type));
    const tenant = kind && (await tenantCache.keyOf(address.tenant));
    if (!kind || tenant === undefined) return undefined;
    return { action: 'refuse', tenant, payment: { tenant, test, kind, id: data.id }, type, refusal };
  } catch (error) {
    if (error instanceof ApiError) return undefined;
    throw error;
  }
}
