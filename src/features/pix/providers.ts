import { notFound } from '../../core/errors.js';
import { randomHex, sha256 } from '../../core/ids.js';
import { isoTime } from '../../core/time.js';
import type { Services } from '../../delivery/services.js';
import {
  activeProviders,
  insertProvider,
  type ProviderRow,
  providerOfToken,
  revokeProvider,
} from '../../store/providers.js';

const shown = ({ id, name, createdAt }: ProviderRow) => ({ id, name, createdAt: isoTime(createdAt) });

export function createProvider({ store }: Services, publicUrl: string, name: string) {
  const token = randomHex(24);
  return store.write((transaction) => {
    const provider = {
      id: crypto.randomUUID(),
      name,
      tokenHash: sha256(token),
      createdAt: transaction.now,
      revokedAt: null,
    };
    insertProvider(transaction, provider);
    return { ...shown(provider), url: `${publicUrl}/v1/webhooks/inbound/${token}` };
  });
}

export const listProviders = async ({ store }: Services) => (await activeProviders(store.reader)).map(shown);

export async function deleteProvider({ store }: Services, id: string): Promise<void> {
  if (!(await store.write((transaction) => revokeProvider(transaction, id)))) throw notFound('provider');
}

export async function providerIdOf({ store }: Services, token: string): Promise<string> {
  const provider = await providerOfToken(store.reader, sha256(token));
  if (!provider) throw notFound('provider');
  return provider.id;
}
