import type { Context } from '../../context.js';
import type { Caller } from '../../core/caller.js';
import { conflict, invalid, requirePathSegment } from '../../core/errors.js';
import { outlastOldClaims } from '../../delivery/claim-age.js';
import { chosenSecret, type EndpointSecrets } from '../../delivery/secrets.js';
import type { Tenant } from '../../delivery/tenant-cache.js';
import { secretWarnings } from '../../dialects/standard-warnings.js';
import { type EndpointRow, findEndpoint } from '../../store/endpoints.js';
import type { Transaction } from '../../store/transaction.js';
import { addEndpoint, type Edit, editEndpoint, type Imported, settingsEdit, toView } from './endpoints.js';
import { checkedSubscriptions } from './subscriptions.js';

// Imports carry a subscription over from a gateway's old sender. They may name retired events, and adopt no deliveries.

async function findImported(transaction: Transaction, tenant: Tenant, id: string): Promise<EndpointRow | undefined> {
  requirePathSegment('id', id);
  const known = await findEndpoint(transaction, tenant.key, id);
  if (known?.status === 'DELETED') throw conflict('id', 'belongs to an endpoint that was deleted');
  return known;
}

function addImported(context: Context, transaction: Transaction, caller: Caller, tenant: Tenant, asked: Imported) {
  const events = checkedSubscriptions(tenant.brand, asked.events, (name) => tenant.brand.catalog.has(name));
  return addEndpoint(context, transaction, caller, tenant, { ...asked, adoptFailing: false }, events);
}

/** A repeat changes nothing, and gives the endpoint as it is, without its secret. */
export function importEndpoint(context: Context, caller: Caller, asked: Imported) {
  return context.store.write(async (transaction) => {
    const tenant = await context.tenantCache.locked(transaction, caller.tenant);
    const known = asked.id === undefined ? undefined : await findImported(transaction, tenant, asked.id);
    if (known) return toView(context, known);
    const added = await addImported(context, transaction, caller, tenant, asked);
    return { ...added, ...secretWarnings(tenant.brand, 'secret', asked.secret) };
  });
}

/** Imports the endpoint, or brings it up to date with the fields that are given, its secret included. */
export async function putEndpoint(context: Context, caller: Caller, id: string, asked: Imported) {
  if (asked.id !== undefined && asked.id !== id) throw invalid('id', 'must be the id in the path, or be left out');
  const { keyring } = context;
  const editSettings = settingsEdit(context, caller, { ...asked, adoptFailing: false }, { isImport: true });
  let isRotation = false;
  const edit: Edit = (endpoint, tenant, ...rest) => {
    const walks = editSettings(endpoint, tenant, ...rest);
    const secrets = keyring.open<EndpointSecrets>(endpoint.sealed);
    if (asked.secret !== undefined && asked.secret !== secrets.secret) {
      const secret = chosenSecret(tenant.brand, asked.secret, 'secret');
      endpoint.sealed = keyring.seal({ ...secrets, secret, old: undefined });
      isRotation = true;
    }
    return walks;
  };
  const view = await context.store.write(async (transaction) => {
    const tenant = await context.tenantCache.locked(transaction, caller.tenant);
    const saved = (await findImported(transaction, tenant, id))
      ? toView(context, await editEndpoint(context, transaction, caller, id, edit))
      : await addImported(context, transaction, caller, tenant, { ...asked, id });
    return { ...saved, ...secretWarnings(tenant.brand, 'secret', asked.secret) };
  });
  if (isRotation) await outlastOldClaims();
  return view;
}
