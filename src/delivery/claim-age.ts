import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import type { Tenant, TenantCache } from './tenant-cache.js';

// A claim carries its tenant's secrets, and some time passes before it is sent. No attempt starts with settings that were
// read more than `MAX_CLAIM_AGE_MS` ago, and a rotation waits that long before it answers. So no server signs with the
// old secret alone after that answer, and servers need not hear of the rotation. Both sides measure real time.

export const MAX_CLAIM_AGE_MS = 500;
/** Time for a request that started at the last moment to reach its receiver. */
const MARGIN_MS = 100;

export const isRecent = (settingsAt: number): boolean => performance.now() - settingsAt < MAX_CLAIM_AGE_MS;

/** Call it after the commit that changes a secret, and answer when it resolves. */
export const outlastOldClaims = (): Promise<void> => sleep(MAX_CLAIM_AGE_MS + MARGIN_MS);

/** Looks up a tenant's version again for claims that have grown old. Claims that ask at about the same time share a read. */
export class VersionCheck {
  private readonly reads = new LRUCache<number, { at: number; tenant: Promise<Tenant> }>({ max: 1000 });

  constructor(private readonly tenantCache: TenantCache) {}

  /** When the tenant's settings were last seen to be current. Minus infinity if they have changed, or cannot be read. */
  async confirmedAt({ key, version }: Tenant): Promise<number> {
    let read = this.reads.get(key);
    if (!read || performance.now() - read.at > MAX_CLAIM_AGE_MS / 2) {
      read = { at: performance.now(), tenant: this.tenantCache.current(key) };
      this.reads.set(key, read);
    }
    const current = await read.tenant.catch(() => undefined);
    return current?.version === version ? read.at : -Infinity;
  }
}
