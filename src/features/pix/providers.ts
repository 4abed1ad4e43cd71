import type { Context } from '../../context.js';
import type { Actor } from '../../core/actor.js';
import { changesBetween } from '../../core/audit.js';
import { notFound } from '../../core/errors.js';
import { randomHex, sha256 } from '../../core/ids.js';
import { isoTime } from '../../core/time.js';
import { recordAudit } from '../../store/audit.js';
import { holdPixOfProvider } from '../../store/pix.js';
import {
  activeProviders,
  insertProvider,
  type ProviderRow,
  providerOfToken,
  revokeProvider,
} from '../../store/providers.js';

const toView = ({ id, name, createdAt }: ProviderRow) => ({ id, name, createdAt: isoTime(createdAt) });

export function createProvider({ store }: Pick<Context, 'store'>, actor: Actor, publicUrl: string, name: string) {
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
    recordAudit(transaction, actor, {
      action: 'provider.created',
      tenant: null,
      target: provider.id,
      changes: changesBetween({}, { name }),
    });
    return { ...toView(provider), url: `${publicUrl}/v1/webhooks/inbound/${token}` };
  });
}

export const listProviders = async ({ store }: Pick<Context, 'store'>) =>
  (await activeProviders(store.reader)).map(toView);

export function deleteProvider({ store }: Pick<Context, 'store'>, actor: Actor, id: string): Promise<void> {
  return store.write(async (transaction) => {
    if (!(await revokeProvider(transaction, id))) throw notFound('provider');
    await holdPixOfProvider(transaction, id);
    recordAudit(transaction, actor, { action: 'provider.revoked', tenant: null, target: id });
  });
}

export async function providerIdOf({ store }: Pick<Context, 'store'>, token: string): Promise<string> {
  const provider = await providerOfToken(store.quickReader, sha256(token));
  if (!provider) throw notFound('provider');
  return provider.id;
}
