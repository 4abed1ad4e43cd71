import type { Actor } from './actor.js';

/** Who calls a merchant route. A handler gets nothing else to go by, so it cannot reach another tenant. */
export interface Caller {
  tenant: number;
  actor: Actor;
  /** It sees only test resources and events, and only endpoints in test mode. */
  onlyTests: boolean;
  /** False for a read-only key or link, and for every staff role but the owner. Secrets are masked for such a caller. */
  canManage: boolean;
  /** False for a live key. */
  mayUseSandbox: boolean;
  /** When a portal link ends. */
  expiresAt: number | null;
}

/** A caller that may see and change everything of one tenant. */
export const fullAccess = (tenant: number, actor: Actor): Caller => ({
  tenant,
  actor,
  onlyTests: false,
  canManage: true,
  mayUseSandbox: true,
  expiresAt: null,
});

/** Whom a caller's work counts against: its tenant, in one mode. */
export const shareOf = ({ tenant, onlyTests }: Pick<Caller, 'tenant' | 'onlyTests'>): string =>
  `tenant ${tenant} ${onlyTests ? 'test' : 'live'}`;
