/** Who calls a merchant route. A handler gets nothing else to go by, so it cannot reach another tenant. */
export interface Caller {
  tenant: number;
  /** It sees only test resources and events, and only endpoints in test mode. */
  onlyTests: boolean;
  canManage: boolean;
  /** False for a live key. */
  mayUseSandbox: boolean;
  /** When a portal link ends. */
  expiresAt: number | null;
}
