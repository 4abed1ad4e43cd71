import type { Config } from '../../config/config.js';
import type { Actor, Operator } from '../../core/actor.js';
import type { Caller } from '../../core/caller.js';
import type { Clock } from '../../core/clock.js';
import { ApiError } from '../../core/errors.js';
import { sha256 } from '../../core/ids.js';
import { RateLimiter } from '../../core/rate-limiter.js';
import { SECOND_MS } from '../../core/time.js';
import { type Credential, findCredential } from '../../store/credentials.js';
import type { Store } from '../../store/store.js';

export const unauthorized = (message: string): ApiError => new ApiError(401, 'UNAUTHORIZED', message);

/** Tells who holds a key. Keys are compared by their hashes, so the time that takes says nothing of them. */
export class Authenticator {
  private readonly adminHashes: Set<string>;
  private readonly requests: RateLimiter<string>;
  private readonly cached = new Map<string, Credential>();
  private cachedUntil = 0;

  constructor(
    private readonly context: { config: Config; clock: Clock; store: Store },
    adminKeys: string[],
  ) {
    this.adminHashes = new Set(adminKeys.map(sha256));
    const { requestsPerSecond } = context.config.limits;
    this.requests = new RateLimiter(context.clock, requestsPerSecond, SECOND_MS, 'requests a second with one key');
  }

  /** The holder of an operator key. Nothing if the key is of another kind. */
  async operator(key: string): Promise<Operator | undefined> {
    const keyHash = sha256(key);
    if (!this.adminHashes.has(keyHash)) return undefined;
    const actor: Actor = { kind: 'admin', id: `admin_${keyHash.slice(0, 6)}`, name: 'admin' };
    return { actor, role: 'owner', keyHash, expiresAt: null };
  }

  /** The holder of a merchant's key or portal token. It counts against the key's rate limit, unless it is only checked again. */
  async merchant(key: string, { counted = true } = {}): Promise<Caller> {
    const credential = await this.find(sha256(key));
    if (!credential) throw unauthorized('The key is not valid');
    const { tenant, kind, canManage, expiresAt, revokedAt, tenantStatus } = credential;
    if (kind === 'portal' && (revokedAt !== null || (expiresAt ?? 0) <= this.context.clock.now())) {
      throw new ApiError(401, 'PORTAL_LINK_EXPIRED', 'The portal link has ended. Ask for a new one.');
    }
    if (revokedAt !== null) throw unauthorized('The key has been revoked');
    if (tenantStatus === 'SUSPENDED') throw new ApiError(403, 'TENANT_SUSPENDED', 'The account is suspended');
    if (counted) this.requests.take(credential.id);
    const actor: Actor =
      kind === 'portal'
        ? { kind, id: credential.id, name: 'portal link' }
        : { kind: 'key', id: credential.id, name: `${kind} key` };
    return { tenant, actor, onlyTests: kind === 'test', canManage, mayUseSandbox: kind !== 'live', expiresAt };
  }

  /** Makes a revocation count at once on this server. Others learn of it within a second. */
  forget(): void {
    this.cachedUntil = 0;
  }

  private async find(hash: string): Promise<Credential | undefined> {
    const now = this.context.clock.monotonic();
    if (now >= this.cachedUntil) {
      this.cached.clear();
      this.cachedUntil = now + 0.9 * SECOND_MS;
    }
    const { cachedUntil } = this;
    const credential = this.cached.get(hash) ?? (await findCredential(this.context.store.quickReader, hash));
    if (credential && cachedUntil === this.cachedUntil) this.cached.set(hash, credential);
    return credential;
  }
}
