import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Config } from '../../config/config.js';
import type { Actor, Operator } from '../../core/actor.js';
import type { Caller } from '../../core/caller.js';
import type { Clock } from '../../core/clock.js';
import { ApiError, StoreUnavailable } from '../../core/errors.js';
import { randomHex, sha256 } from '../../core/ids.js';
import { RateLimiter } from '../../core/rate-limiter.js';
import { reportError, type Telemetry } from '../../core/report-error.js';
import { MINUTE_MS, SECOND_MS } from '../../core/time.js';
import { type Credential, findCredential } from '../../store/credentials.js';
import { findStaffKey, markStaffKeyUsed, type StaffKeyRow, staffKeysOfRole } from '../../store/staff-keys.js';
import type { Store } from '../../store/store.js';
import { KeyCache } from './key-cache.js';

export const unauthorized = (message: string): ApiError => new ApiError(401, 'UNAUTHORIZED', message);

/** A scrape of /metrics is answered within 2 s. It may spend this much of that on its key, and the rest on the gauges. */
const SCRAPER_LOOKUP_MS = 700;

/** Staff keys have a form of their own, so that a merchant's key is never looked up among them. */
export const newStaffKey = (): string => `arauto_staff_${randomHex(24)}`;
const looksLikeStaffKey = (key: string): boolean => /^arauto_staff_[0-9a-f]{48}$/.test(key);

function actorOf({ kind, id, label }: Credential): Actor {
  if (kind !== 'portal') return { kind: 'key', id, name: `${kind} key` };
  return { kind, id, name: 'portal link', onBehalfOf: label ?? undefined };
}

/** Tells who holds a key. Keys are compared by their hashes, so the time that takes reveals nothing about them. */
export class Authenticator {
  private readonly adminHashes: Set<string>;
  private readonly requests: RateLimiter<string>;
  private readonly credentials: KeyCache<Credential>;
  private readonly staffKeys: KeyCache<StaffKeyRow>;
  private readonly savingUses = new Set<Promise<void>>();
  /** When this process last saved each staff key's `lastUsedAt`, on the monotonic clock. */
  private readonly useSavedAt = new LRUCache<string, number>({ max: 1000 });

  constructor(
    private readonly context: Telemetry & { config: Config; clock: Clock; store: Store },
    adminKeys: string[],
  ) {
    const { clock, config, store } = context;
    this.adminHashes = new Set(adminKeys.map(sha256));
    this.requests = new RateLimiter(
      clock,
      config.limits.requestsPerSecond,
      SECOND_MS,
      'requests a second with one key',
    );
    this.credentials = new KeyCache(clock, (hash) => findCredential(store.quickReader, hash));
    this.staffKeys = new KeyCache(clock, (hash) => findStaffKey(store.quickReader, hash));
  }

  /** The holder of ARAUTO_ADMIN_KEY or a staff key. Nothing if the key is of another kind. */
  async operator(key: string, { isScrape = false } = {}): Promise<Operator | undefined> {
    const keyHash = sha256(key);
    if (this.adminHashes.has(keyHash)) {
      const actor: Actor = { kind: 'admin', id: `admin_${keyHash.slice(0, 6)}`, name: 'admin' };
      return { actor, role: 'owner', keyHash, expiresAt: null };
    }
    if (!looksLikeStaffKey(key)) return undefined;
    const row = await (isScrape ? this.scraperKey(keyHash) : this.staffKeys.get(keyHash));
    if (!row) return undefined;
    if (this.hasEnded(row)) throw unauthorized(`The key has ${row.revokedAt === null ? 'expired' : 'been revoked'}`);
    this.saveUse(keyHash);
    return { actor: { kind: 'staff', id: row.id, name: row.name }, role: row.role, keyHash, expiresAt: row.expiresAt };
  }

  /** The holder of a merchant's key or portal token. It counts against the key's rate limit, unless it is only checked again. */
  async merchant(key: string, { counted = true } = {}): Promise<Caller> {
    const credential = await this.credentials.get(sha256(key));
    if (!credential) throw unauthorized('The key is not valid');
    const { tenant, kind, canManage, expiresAt, tenantStatus } = credential;
    if (kind === 'portal' && (this.hasEnded(credential) || (await this.hasMakerEnded(credential))))
      throw new ApiError(401, 'PORTAL_LINK_EXPIRED', 'The portal link has ended. Ask for a new one.');
    if (this.hasEnded(credential)) throw unauthorized('The key has been revoked');
    if (tenantStatus === 'SUSPENDED') throw new ApiError(403, 'TENANT_SUSPENDED', 'The account is suspended');
    if (counted) this.requests.take(credential.id);
    const actor = actorOf(credential);
    return { tenant, actor, onlyTests: kind === 'test', canManage, mayUseSandbox: kind !== 'live', expiresAt };
  }

  /** Makes a revocation count at once on this server. Others learn of it within a second. */
  forget(): void {
    this.credentials.clear();
    this.staffKeys.clear();
  }

  /** It never rejects, since the change has been made whether or not the keys can be read again. */
  async staffKeysChanged(): Promise<void> {
    this.forget();
    await this.readMetricsKeys().catch((error) => reportError(this.context, 'staff-keys', error));
  }

  /** Reads every `metrics` key, revoked ones too, for `scraperKey` to fall back on. */
  readMetricsKeys(): Promise<void> {
    return this.staffKeys.preload(() => staffKeysOfRole(this.context.store.quickReader, 'metrics'));
  }

  /** Resolves when the `lastUsedAt` of every call so far is stored. */
  async usesSaved(): Promise<void> {
    await Promise.all(this.savingUses);
  }

  private hasEnded({ revokedAt, expiresAt }: Pick<StaffKeyRow, 'revokedAt' | 'expiresAt'>): boolean {
    return revokedAt !== null || (expiresAt ?? Infinity) <= this.context.clock.now();
  }

  /** Whether the key that made a portal link is revoked, has expired, or has left ARAUTO_ADMIN_KEY. */
  private async hasMakerEnded({ madeBy }: Credential): Promise<boolean> {
    if (madeBy === null || this.adminHashes.has(madeBy)) return false;
    const maker = await this.staffKeys.get(madeBy);
    return !maker || this.hasEnded(maker);
  }

  /** Metrics matter most while the database is away, so a scrape's key is then judged by what was last read of it. */
  private async scraperKey(hash: string): Promise<StaffKeyRow | undefined> {
    const givenUp = sleep(SCRAPER_LOOKUP_MS, undefined, { ref: false }).then(() => {
      throw new StoreUnavailable(new Error(`A key could not be looked up within ${SCRAPER_LOOKUP_MS} ms`));
    });
    return Promise.race([this.staffKeys.get(hash), givenUp]).catch((error) => {
      const lastRead = this.staffKeys.lastRead(hash);
      if (lastRead && error instanceof StoreUnavailable) return lastRead;
      throw error;
    });
  }

  /** At most once a minute, and in the background, so that a publisher's reports do not wait for it. */
  private saveUse(hash: string): void {
    const { clock, store } = this.context;
    if (clock.monotonic() - (this.useSavedAt.get(hash) ?? -Infinity) < MINUTE_MS) return;
    this.useSavedAt.set(hash, clock.monotonic());
    const saving = store
      .write((transaction) => markStaffKeyUsed(transaction, hash))
      .catch((error) => reportError(this.context, 'staff-keys', error))
      .finally(() => this.savingUses.delete(saving));
    this.savingUses.add(saving);
  }
}
