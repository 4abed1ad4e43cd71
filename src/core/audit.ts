/** The changes that a merchant sees in its own audit trail. */
export const MERCHANT_AUDIT_ACTIONS = [
  'endpoint.created',
  'endpoint.updated',
  'endpoint.deleted',
  'endpoint.recovery_started',
  'secret.rotated',
  'delivery.replayed',
  'deliveries.replayed',
  'replay.started',
  'replay.stopped',
] as const;

export const AUDIT_ACTIONS = [
  ...MERCHANT_AUDIT_ACTIONS,
  'tenant.created',
  'tenant.updated',
  'key.created',
  'key.revoked',
  'portal_link.created',
  'portal_links.ended',
  'staff_key.created',
  'staff_key.revoked',
  'personal_data.erased',
  'personal_data.exported',
  'provider.created',
  'provider.updated',
  'provider.url_rotated',
  'provider.revoked',
  'callback.retried',
  'callback.dismissed',
  'pix.accepted',
  'pix.dismissed',
  'pix.reopened',
] as const;
export type AuditAction = (typeof AUDIT_ACTIONS)[number];

/** Entries are kept for good and no erasure reaches them, so these values must hold no secret and no personal data. */
export type AuditChanges = Record<string, { old: unknown; new: unknown }>;

/** Says that a secret changed, without its values. */
export const SECRET_CHANGED = { old: '***', new: '***' };

/** The fields that differ between two views of a thing. Pass `{}` for the side on which it does not exist. */
export function changesBetween(before: object, after: object): AuditChanges {
  const [oldValues, newValues] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  const changes: AuditChanges = {};
  for (const field of new Set([...oldValues.keys(), ...newValues.keys()])) {
    const change = { old: oldValues.get(field) ?? null, new: newValues.get(field) ?? null };
    if (JSON.stringify(change.old) !== JSON.stringify(change.new)) changes[field] = change;
  }
  return changes;
}
