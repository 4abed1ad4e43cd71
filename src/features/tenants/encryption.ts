import { present } from '../../core/collections.js';
import { SetupError } from '../../core/errors.js';
import type { Keyring } from '../../core/keyring.js';
import { reportSetAside, type Telemetry } from '../../core/report-error.js';
import {
  encryptionKeysInUse,
  noteEncryptionKey,
  retireOtherEncryptionKeys,
  type StoredSecret,
  secretsNotSealedWith,
} from '../../store/encryption-keys.js';
import { endpointsWithDeleted, saveEndpoints } from '../../store/endpoints.js';
import { lockProvidersWithSecrets, updateProvider } from '../../store/providers.js';
import type { Store } from '../../store/store.js';
import { allTenantKeys, tenantsByKey, updateTenant } from '../../store/tenants.js';
import { URL_PLACES } from '../../store/webhook-urls.js';

/** Refuses a list that lacks a key which the database records as in use, and records the newest key. */
export async function adoptKeyring(store: Store, keyring: Keyring): Promise<void> {
  const inUse = await encryptionKeysInUse(store.reader);
  keyring.require(inUse);
  if (!inUse.includes(keyring.newestId))
    await store.write((transaction) => noteEncryptionKey(transaction, keyring.newestId));
}

/** One secret that names an unknown key may only be damaged, so it is reported, and does not stop the server. */
export async function reportUnknownKeys(context: Telemetry & { store: Store; keyring: Keyring }): Promise<void> {
  const error = new Error(
    'it is damaged, or encrypted with a key that is not listed. If you have dropped a key, put it back and run "arauto reencrypt"',
  );
  for (const { table, id } of await secretsNotSealedWith(context.store.reader, context.keyring.ids))
    reportSetAside(context, 'secret', error, { table, id });
}

async function reencryptUrls(store: Store, keyring: Keyring): Promise<number> {
  let changed = 0;
  for (const { rowsAfter, reseal } of URL_PLACES) {
    for (let rows = await rowsAfter(store.reader); rows.length > 0; rows = await rowsAfter(store.reader, rows.at(-1))) {
      const found = rows.filter(({ matches }) => matches);
      // Each transaction holds up its tenants' reports, so it takes only a few rows.
      while (found.length > 0) {
        const refs = found.splice(0, 50);
        changed += await store.write(async (transaction) => {
          await transaction.lockTenants(refs.map(({ tenant }) => tenant));
          return reseal(transaction, keyring, refs);
        });
      }
    }
  }
  return changed;
}

/**
 * Seals every secret with the newest key, a tenant at a time, so that servers can go on running. Gives how many it changed,
 * and those that no listed key opens, which it leaves as they are.
 */
export async function reencrypt(
  store: Store,
  keyring: Keyring,
): Promise<{ changed: number; unreadable: StoredSecret[] }> {
  await adoptKeyring(store, keyring);
  const resealed = <Row extends { sealed: string }>(rows: Row[]): Row[] =>
    rows.flatMap((row) => {
      const value = row.sealed.startsWith(`${keyring.newestId}.`) ? undefined : keyring.tryOpen(row.sealed);
      return value === undefined ? [] : { ...row, sealed: keyring.seal(value) };
    });
  let changed = 0;
  for (const key of await allTenantKeys(store.reader)) {
    changed += await store.write(async (transaction) => {
      await transaction.lockTenants([key]);
      const tenant = present((await tenantsByKey(transaction, [key]))[0], 'The tenant');
      const [changedTenant] = resealed([tenant]);
      const endpoints = resealed(await endpointsWithDeleted(transaction, key));
      // Saving the tenant raises its version, so that servers read its endpoints again too.
      if (changedTenant || endpoints.length > 0) updateTenant(transaction, changedTenant ?? tenant);
      saveEndpoints(transaction, endpoints);
      return endpoints.length + (changedTenant ? 1 : 0);
    });
  }
  changed += await reencryptUrls(store, keyring);
  changed += await store.write(async (transaction) => {
    const providers = resealed(await lockProvidersWithSecrets(transaction));
    for (const { id, sealed } of providers) await updateProvider(transaction, id, { sealed });
    return providers.length;
  });
  const unreadable = await store.write(async (transaction) => {
    const left = await secretsNotSealedWith(transaction, [keyring.newestId]);
    if (resealed(left).length > 0) {
      throw new SetupError(
        'A running server still encrypts with an older key. Restart it with the new key first in its list, then run this again.',
      );
    }
    await retireOtherEncryptionKeys(transaction, keyring.newestId);
    return left;
  });
  return { changed, unreadable };
}
