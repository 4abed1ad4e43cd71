import { present } from '../../core/collections.js';
import { SetupError } from '../../core/errors.js';
import type { Keyring } from '../../core/keyring.js';
import { endpointsWithDeleted, saveEndpoints } from '../../store/endpoints.js';
import { lockProvidersWithSecrets, updateProvider } from '../../store/providers.js';
import type { Store } from '../../store/store.js';
import {
  allTenantKeys,
  encryptionKeysInUse,
  noteEncryptionKey,
  retireOtherEncryptionKeys,
  tenantsByKey,
  updateTenant,
} from '../../store/tenants.js';
import { URL_PLACES } from '../../store/webhook-urls.js';

/** Refuses a list of keys that cannot open every stored secret, and records the newest key as in use. */
export async function adoptKeyring(store: Store, keyring: Keyring): Promise<void> {
  const inUse = await encryptionKeysInUse(store.reader);
  keyring.require(inUse);
  if (!inUse.includes(keyring.newestId))
    await store.write((transaction) => noteEncryptionKey(transaction, keyring.newestId));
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

/** Seals every secret with the newest key, a tenant at a time, so that servers can go on running. Gives how many it changed. */
export async function reencrypt(store: Store, keyring: Keyring): Promise<number> {
  await adoptKeyring(store, keyring);
  const isOld = ({ sealed }: { sealed: string }) => !sealed.startsWith(`${keyring.newestId}.`);
  const resealed = <Row extends { sealed: string }>(row: Row): Row => ({
    ...row,
    sealed: keyring.seal(keyring.open(row.sealed)),
  });
  let changed = 0;
  for (const key of await allTenantKeys(store.reader)) {
    changed += await store.write(async (transaction) => {
      await transaction.lockTenants([key]);
      const tenant = present((await tenantsByKey(transaction, [key]))[0], 'The tenant');
      const endpoints = (await endpointsWithDeleted(transaction, key)).filter(isOld);
      const count = endpoints.length + Number(isOld(tenant));
      if (count > 0) updateTenant(transaction, resealed(tenant));
      saveEndpoints(transaction, endpoints.map(resealed));
      return count;
    });
  }
  changed += await reencryptUrls(store, keyring);
  changed += await store.write(async (transaction) => {
    const providers = (await lockProvidersWithSecrets(transaction)).filter(isOld).map(resealed);
    for (const { id, sealed } of providers) await updateProvider(transaction, id, { sealed });
    return providers.length;
  });
  if (!(await store.write((transaction) => retireOtherEncryptionKeys(transaction, keyring.newestId)))) {
    throw new SetupError(
      'A running server still encrypts with an older key. Restart it with the new key first in its list, then run this again.',
    );
  }
  return changed;
}
