import type { Context } from '../../context.js';
import { ApiError } from '../../core/errors.js';
import type { EndpointSecrets } from '../../delivery/secrets.js';
import type { Tenant } from '../../delivery/tenant-cache.js';
import { withoutPassword } from '../../outbound/target.js';
import type { EndpointRow } from '../../store/endpoints.js';
import { applyOptions, type SentOptions } from './options/table.js';

/** Every server keeps a tenant's endpoints in memory. Test ones are counted apart, so a test key takes nothing from live ones. */
function refusePastLimit(tenant: Tenant, { key, mode, sealed, options }: EndpointRow, limit: number): void {
  let bytes = sealed.length + (options?.length ?? 0);
  for (const other of tenant.endpoints.values())
    if (other.key !== key && (other.mode === 'test') === (mode === 'test')) bytes += other.storedBytes;
  if (bytes > limit)
    throw new ApiError(400, 'LIMIT_EXCEEDED', `The account's endpoints pass the limit of ${limit} bytes of options`);
}

/** Checks a request's URL and options, and puts them in the row. Gives whether the URL changed. */
export function setUrlAndOptions(
  { guard, keyring, clock, config }: Pick<Context, 'guard' | 'keyring' | 'clock' | 'config'>,
  tenant: Tenant,
  endpoint: EndpointRow,
  sent: SentOptions & { url?: string },
): boolean {
  const before = { options: endpoint.options, secrets: keyring.open<EndpointSecrets>(endpoint.sealed) };
  // The URL as it is listed, with its password hidden, stands for the stored one.
  const url =
    sent.url === undefined || sent.url === endpoint.url ? before.secrets.url : guard.checkUrl(sent.url, 'url');
  const parts = { brand: tenant.brand, extraFields: config.extraFields, guard, now: clock.now() };
  const after = applyOptions(parts, before, url, sent);
  // Sealing again would give other bytes, and a request that changes nothing must leave the row as it is.
  if (JSON.stringify(after) === JSON.stringify(before)) return false;
  endpoint.url = withoutPassword(url);
  endpoint.sealed = keyring.seal(after.secrets);
  endpoint.options = after.options;
  if (after.options) refusePastLimit(tenant, endpoint, config.limits.optionBytes);
  return url !== before.secrets.url;
}
