import type { Context } from '../../context.js';
import { notFound } from '../../core/errors.js';
import { randomHex, sha256 } from '../../core/ids.js';
import { isoTime } from '../../core/time.js';
import {
  activeProviders,
  insertProvider,
  type ProviderRow,
  providerOfToken,
  revokeProvider,
} from '../../store/providers.js';

const toView = ({ id, name, createdAt }: ProviderRow) => ({ id, name, createdAt: isoTime(createdAt) });

export function createProvider({ store }: Pick<Context, 'store'>, publicUrl: string, name: string) {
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
    return { ...toView(provider), url: `${publicUrl}/v1/webhooks/inbound/${token}` };
  });
}

export const listProviders = async ({ store }: Pick<Context, 'store'>) =>
  (await activeProviders(store.reader)).map(toView);

export async function deleteProvider({ store }: Pick<Context, 'store'>, id: string): Promise<void> {
  if (!(await store.write((transaction) => revokeProvider(transaction, id)))) throw notFound('provider');
}

export async function providerIdOf({ store }: Pick<Context, 'store'>, token: string): Promise<string> {
  const provider = await providerOfToken(store.quickReader, sha256(token));
  if (!provider) throw notFound('provider');
  return provider.id;
}
