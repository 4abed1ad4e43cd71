import type { Context } from '../../context.js';
import type { Actor } from '../../core/actor.js';
import { changesBetween, SECRET_CHANGED } from '../../core/audit.js';
import { unique } from '../../core/collections.js';
import { invalid, notFound } from '../../core/errors.js';
import { randomHex, sha256 } from '../../core/ids.js';
import { isoTime, isoTimeOrNull, SECOND_MS } from '../../core/time.js';
import { ADAPTERS, type ProviderKind } from '../../providers/adapters.js';
import { recordAudit } from '../../store/audit.js';
import { holdPixOfProvider } from '../../store/pix.js';
import {
  activeProviders,
  insertProvider,
  lockProvider,
  type ProviderRow,
  providerOfToken,
  updateProvider,
} from '../../store/providers.js';
import type { Transaction } from '../../store/transaction.js';

export interface ProviderSettings {
  name?: string;
  kind?: ProviderKind;
  secret?: string | string[] | null;
  pixKeys?: string[];
}

const settingsOf = ({ name, kind, pixKeys }: ProviderRow) => ({ name, kind, pixKeys });

const toView = (provider: ProviderRow) => ({
  id: provider.id,
  ...settingsOf(provider),
  hasSecret: provider.sealed !== null,
  createdAt: isoTime(provider.createdAt),
  lastCallbackAt: isoTimeOrNull(provider.lastCallbackAt),
  rejectedCallbacks: provider.rejectedCallbacks,
});

export const secretsOf = ({ keyring }: Pick<Context, 'keyring'>, { sealed }: ProviderRow): string[] =>
  sealed === null ? [] : keyring.open<string[]>(sealed);

/** A secret that cannot suit its kind is refused now, since it would reject every callback later. */
function checkedSecret(kind: ProviderKind, typed: string): string {
  const { proof } = ADAPTERS[kind];
  if (!proof) throw invalid('secret', `must be null for the kind ${kind}, whose callbacks carry no proof of origin`);
  const secret = proof.readSecret(typed.trim());
  if (secret === undefined) throw invalid('secret', `must be ${proof.secretIs} for the kind ${kind}`);
  return secret;
}

function withSettings(context: Pick<Context, 'keyring'>, before: ProviderRow, settings: ProviderSettings): ProviderRow {
  const { name = before.name, kind = before.kind, pixKeys = before.pixKeys } = settings;
  const typed = settings.secret === undefined ? secretsOf(context, before) : [settings.secret ?? []].flat();
  const secrets = typed.map((secret) => checkedSecret(kind, secret));
  const sealed = secrets.length > 0 ? context.keyring.seal(secrets) : null;
  return { ...before, name, kind, pixKeys: unique(pixKeys), sealed };
}

function newUrl({ publicUrl }: Pick<Context, 'publicUrl'>): { url: string; tokenHash: string } {
  const token = randomHex(24);
  return { url: `${publicUrl()}/v1/webhooks/inbound/${token}`, tokenHash: sha256(token) };
}

async function lockActive(transaction: Transaction, id: string): Promise<ProviderRow> {
  const provider = await lockProvider(transaction, id);
  if (!provider || provider.revokedAt !== null) throw notFound('provider');
  return provider;
}

export function createProvider(
  context: Pick<Context, 'store' | 'keyring' | 'publicUrl'>,
  actor: Actor,
  settings: ProviderSettings & { name: string },
) {
  const { url, tokenHash } = newUrl(context);
  return context.store.write((transaction) => {
    const blank: ProviderRow = {
      id: crypto.randomUUID(),
      name: settings.name,
      tokenHash,
      createdAt: transaction.now,
      revokedAt: null,
      kind: 'pix',
      sealed: null,
      pixKeys: [],
      oldTokenHash: null,
      oldTokenUntil: null,
      lastCallbackAt: null,
      rejectedCallbacks: 0,
      alertedRejections: 0,
      rejectedAlertAt: 0,
      unreadAlertAt: 0,
    };
    const provider = withSettings(context, blank, settings);
    insertProvider(transaction, provider);
    const changes = changesBetween({}, { name: provider.name, kind: provider.kind });
    recordAudit(transaction, actor, { action: 'provider.created', tenant: null, target: provider.id, changes });
    return { ...toView(provider), url };
  });
}

export function changeProvider(
  context: Pick<Context, 'store' | 'keyring'>,
  actor: Actor,
  id: string,
  settings: ProviderSettings,
) {
  return context.store.write(async (transaction) => {
    const before = await lockActive(transaction, id);
    const after = withSettings(context, before, settings);
    await updateProvider(transaction, id, { ...settingsOf(after), sealed: after.sealed });
    const changes = changesBetween(settingsOf(before), settingsOf(after));
    // A Pix key may be a person's document, e-mail address or phone number.
    if (changes.pixKeys) changes.pixKeys = SECRET_CHANGED;
    if (settings.secret !== undefined) changes.secret = SECRET_CHANGED;
    recordAudit(transaction, actor, { action: 'provider.updated', tenant: null, target: id, changes });
    return toView(after);
  });
}

export function rotateProviderUrl(
  context: Pick<Context, 'store' | 'publicUrl'>,
  actor: Actor,
  id: string,
  graceSeconds = 0,
) {
  const { url, tokenHash } = newUrl(context);
  return context.store.write(async (transaction) => {
    const provider = await lockActive(transaction, id);
    const oldTokenUntil = graceSeconds > 0 ? transaction.now + graceSeconds * SECOND_MS : null;
    await updateProvider(transaction, id, { tokenHash, oldTokenHash: provider.tokenHash, oldTokenUntil });
    const changes = changesBetween({}, { graceSeconds });
    recordAudit(transaction, actor, { action: 'provider.url_rotated', tenant: null, target: id, changes });
    return { ...toView(provider), url };
  });
}

export function revokeProvider({ store }: Pick<Context, 'store'>, actor: Actor, id: string): Promise<void> {
  return store.write(async (transaction) => {
    await lockActive(transaction, id);
    await updateProvider(transaction, id, { revokedAt: transaction.now, sealed: null });
    await holdPixOfProvider(transaction, id);
    recordAudit(transaction, actor, { action: 'provider.revoked', tenant: null, target: id });
  });
}

export const listProviders = async ({ store }: Pick<Context, 'store'>) =>
  (await activeProviders(store.reader)).map(toView);

export async function providerOfUrl(
  { store, clock }: Pick<Context, 'store' | 'clock'>,
  token: string,
): Promise<ProviderRow> {
  const provider = await providerOfToken(store.quickReader, sha256(token), clock.now());
  if (!provider) throw notFound('provider');
  return provider;
}

/** A provider that has never called counts as quiet since it was made. */
export async function measureQuietProviders({ store, clock, metrics }: Pick<Context, 'store' | 'clock' | 'metrics'>) {
  const providers = await activeProviders(store.reader);
  metrics.providerQuietSeconds.reset();
  for (const { id, name, lastCallbackAt, createdAt } of providers)
    metrics.providerQuietSeconds.set({ provider: id, name }, (clock.now() - (lastCallbackAt ?? createdAt)) / SECOND_MS);
}
