import { type AuditAction, type AuditChanges, changesBetween, SECRET_CHANGED } from '../../core/audit.js';
import type { Caller } from '../../core/caller.js';
import type { Keyring } from '../../core/keyring.js';
import { isoTime } from '../../core/time.js';
import { parseEvents, parseOptions } from '../../delivery/endpoint-options.js';
import type { EndpointSecrets } from '../../delivery/secrets.js';
import { withoutQueryValues } from '../../outbound/target.js';
import { recordAudit } from '../../store/audit.js';
import type { EndpointRow } from '../../store/endpoints.js';
import type { Transaction } from '../../store/transaction.js';
import { auditedOptions, changedSecretOptions, isSameFilter } from './options/table.js';

const settingsOf = ({ url, events, status, mode, description, options }: EndpointRow) => ({
  url: withoutQueryValues(url),
  events: parseEvents(events) ?? [],
  status,
  mode,
  description,
  ...auditedOptions(options),
});

function changesOf(keyring: Keyring, before: EndpointRow, after: EndpointRow): AuditChanges {
  const [old, current] = [
    keyring.tryOpen<EndpointSecrets>(before.sealed),
    keyring.tryOpen<EndpointSecrets>(after.sealed),
  ];
  const changes = changesBetween(settingsOf(before), settingsOf(after));
  if (!isSameFilter(parseOptions(before.options), parseOptions(after.options)))
    changes.filter ??= { old: auditedOptions(before.options).filter, new: auditedOptions(after.options).filter };
  if (!old || !current) return changes;
  // The two may look the same, if only a password or a query's value changed.
  if (old.url !== current.url) changes.url = { old: settingsOf(before).url, new: settingsOf(after).url };
  for (const name of changedSecretOptions(old, current)) changes[name] ??= SECRET_CHANGED;
  if (old.secret !== current.secret) {
    changes.secret = SECRET_CHANGED;
    if (current.old) changes.secretGraceUntil = { old: null, new: isoTime(current.old.until) };
  }
  return changes;
}

function actionOf(after: EndpointRow, { secret, secretGraceUntil: _, ...settings }: AuditChanges): AuditAction {
  if (after.status === 'DELETED') return 'endpoint.deleted';
  return secret && Object.keys(settings).length === 0 ? 'secret.rotated' : 'endpoint.updated';
}

/** Writes the audit entry of an endpoint that is saved, unless nothing about it changed. */
export function auditEndpoint(
  keyring: Keyring,
  transaction: Transaction,
  { actor }: Caller,
  before: EndpointRow | undefined,
  after: EndpointRow,
): void {
  const changes = before ? changesOf(keyring, before, after) : changesBetween({}, settingsOf(after));
  if (Object.keys(changes).length === 0) return;
  const action = before ? actionOf(after, changes) : 'endpoint.created';
  recordAudit(transaction, actor, {
    action,
    tenant: after.tenant,
    target: after.id,
    test: after.mode === 'test',
    changes,
  });
}
