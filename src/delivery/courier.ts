import { StoreUnavailable } from '../core/errors.js';
import { reportError, reportSetAside } from '../core/report-error.js';
import { SECOND_MS } from '../core/time.js';
import { SendFailure } from '../outbound/failures.js';
import { MAX_FETCH_MS } from '../outbound/oauth2.js';
import { type AttemptParts, attempt, type Claim } from './attempt.js';
import { isRecent, VersionCheck } from './claim-age.js';
import { claimTimeOf, type Lease } from './claimer.js';
import type { LanePacer } from './lane-pacer.js';
import { turnsFrom } from './options/rate-limit.js';
import type { Outcome } from './recorder.js';
import { lanePauseMs, recheckMs } from './retry.js';
import type { TenantCache } from './tenant-cache.js';
import { keepSecret, mustKeepSecret } from './url-secret.js';

export interface CourierParts extends AttemptParts {
  tenantCache: TenantCache;
  /** Called when an endpoint answers 410, if its brand has `disableOnGone`. */
  onGone(claim: Claim): Promise<void>;
}

const WAIT_AFTER_OWN_FAULT_MS = 1000;

/** Takes a lease to its outcome: the last checks, the attempt, and what its answer means for the lane. */
export class Courier {
  private readonly versions: VersionCheck;

  constructor(
    private readonly parts: CourierParts,
    private readonly pacer: LanePacer,
  ) {
    this.versions = new VersionCheck(parts.tenantCache);
  }

  /** It never rejects. It gives nothing if the lease has ended, since another server may have the delivery by then. */
  async deliver(lease: Lease): Promise<Outcome | undefined> {
    const { clock } = this.parts;
    const { tenant, delivery, slot } = lease;
    try {
      if (delivery.url !== null && mustKeepSecret(tenant)) {
        await keepSecret(this.parts, tenant.key);
        return { delivery };
      }
      const settingsAt = isRecent(lease.settingsAt) ? lease.settingsAt : await this.versions.confirmedAt(tenant);
      const leftMs = lease.endsAt - clock.monotonic();
      if (leftMs <= 0) return undefined;
      // An attempt that outlived its lease could be claimed and sent again while it is in flight.
      if (leftMs < tenant.brand.timeoutSeconds * SECOND_MS) return { delivery };
      if (!isRecent(settingsAt) || this.pacer.isSlowedDown(slot.track.lane)) return { delivery };
      return await this.send(lease);
    } catch (error) {
      if (error instanceof StoreUnavailable) return { delivery };
      if (error instanceof SendFailure) {
        // A fault of our own, such as having no file descriptor, uses no attempt.
        reportError(this.parts, 'sender', error, { delivery: delivery.id });
        this.pacer.pause(delivery, WAIT_AFTER_OWN_FAULT_MS);
        return { delivery };
      }
      const endpoint = tenant.endpoints.get(delivery.lane)?.id;
      reportSetAside(this.parts, 'delivery', error, { tenant: tenant.id, endpoint, delivery: delivery.id });
      return { delivery, waitMs: recheckMs(delivery, clock.now()) };
    }
  }

  private async send(lease: Lease): Promise<Outcome> {
    const { clock, onGone } = this.parts;
    const { tenant, delivery, slot } = lease;
    const startedAt = clock.monotonic();
    const limit = tenant.endpoints.get(delivery.lane)?.options.rateLimit;
    // Waiting for `rateLimit` does not count against the timeout, so it must fit in the rest of the lease.
    const spareMs = lease.endsAt - startedAt - tenant.brand.timeoutSeconds * SECOND_MS - MAX_FETCH_MS;
    const awaitTurn = limit ? turnsFrom(this.parts, delivery, limit, claimTimeOf(lease), spareMs) : undefined;
    const made = await attempt(this.parts, lease, awaitTurn);
    const { answer } = made;
    const pauseMs = lanePauseMs(tenant.brand, answer, clock.now());
    if (pauseMs) this.pacer.slowDown(slot.track.lane, pauseMs);
    if (answer.statusCode === 410 && tenant.brand.disableOnGone)
      await onGone(lease).catch((error) => reportError(this.parts, 'dispatcher', error));
    const answeredAt = Math.min(startedAt + answer.durationMs, clock.monotonic());
    return { delivery, attempt: { answeredAt, pauseMs, ...made } };
  }
}
