export const STAFF_ROLES = ['owner', 'publisher', 'backend', 'support', 'finance', 'metrics'] as const;
export type StaffRole = (typeof STAFF_ROLES)[number];

/** The roles that may do all that another may. An owner may do everything. */
const INCLUDED_ROLE: Partial<Record<StaffRole, StaffRole>> = { backend: 'publisher', finance: 'support' };

export const isAllowed = (role: StaffRole, allowed: readonly StaffRole[] = []): boolean =>
  role === 'owner' || allowed.some((each) => each === role || each === INCLUDED_ROLE[role]);

/** `admin` is ARAUTO_ADMIN_KEY, `key` is a merchant's API key, and `system` is Arauto itself or one of its commands. */
export const ACTOR_KINDS = ['admin', 'staff', 'key', 'portal', 'system'] as const;

/** Who made a change, as the audit trail shows it. */
export interface Actor {
  kind: (typeof ACTOR_KINDS)[number];
  id: string;
  name: string;
  /** A portal link's label, or the header X-Arauto-Actor. Arauto cannot verify either. */
  onBehalfOf?: string;
}

export const SYSTEM_ACTOR: Actor = { kind: 'system', id: 'arauto', name: 'Arauto' };

/** The holder of an operator key: ARAUTO_ADMIN_KEY or a staff key. */
export interface Operator {
  actor: Actor;
  role: StaffRole;
  /** A portal link remembers it, and ends when that key does. */
  keyHash: string;
  expiresAt: number | null;
}
