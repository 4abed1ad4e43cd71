import type { Clock } from '../core/clock.js';
import { causeOf, messageOf, StoreUnavailable } from '../core/errors.js';
import { reportError, reportSetAside, type Telemetry } from '../core/report-error.js';
import { changeDeliveries } from '../store/deliveries.js';
import { postponeOldest } from '../store/queue.js';
import { nameOfRow } from '../store/resources.js';
import type { Store } from '../store/store.js';
import type { Claimed, Claimer } from './claimer.js';
import { isolate } from './isolate.js';
import type { ClaimRequest, LanePacer } from './lane-pacer.js';
import type { Outcome, Recorder } from './recorder.js';

const STUCK_AFTER_MS = 10_000;
const UNREADABLE_WAIT_MS = 60_000;

/** The dispatcher's transactions. A round records the answers that have come, and claims what can be sent now. */
export class Rounds {
  private startedAt: number | undefined;
  private failure: unknown;

  constructor(
    private readonly parts: Telemetry & { clock: Clock; store: Store },
    private readonly pacer: LanePacer,
    private readonly claimer: Claimer,
    private readonly recorder: Recorder,
    private readonly onClaimed: (claimed: Claimed) => void,
  ) {}

  /** Why deliveries cannot be recorded now, if they cannot. */
  fault(): string | undefined {
    const runningMs = this.parts.clock.monotonic() - (this.startedAt ?? Infinity);
    if (runningMs > STUCK_AFTER_MS) return `The dispatcher has waited ${Math.floor(runningMs / 1000)} s for a commit`;
    if (this.failure === undefined) return undefined;
    return `Deliveries cannot be recorded: ${messageOf(causeOf(this.failure))}`;
  }

  /** Tells whether it got through. If not, the caller keeps the outcomes for a later round: none is recorded twice. */
  async run(outcomes: Outcome[], requests: ClaimRequest[]): Promise<boolean> {
    this.startedAt = this.parts.clock.monotonic();
    try {
      this.failure = await this.claimAndRecord(outcomes, requests).catch((error) => {
        if (error instanceof StoreUnavailable || outcomes.length + requests.length === 0) throw error;
        return this.runApart(outcomes, requests);
      });
      return true;
    } catch (error) {
      reportError(this.parts, 'dispatcher', error);
      this.failure = error;
      this.askAgain(requests);
      return false;
    } finally {
      this.startedAt = undefined;
    }
  }

  private async claimAndRecord(outcomes: Outcome[], requests: ClaimRequest[]): Promise<void> {
    const { claimer, recorder } = this;
    const { claimed, later } = await this.parts.store.write(async (transaction) => {
      const [, held, due] = await Promise.all([
        transaction.lockTenants([...recorder.tenantsToLock(outcomes), ...claimer.tenantsToLock(requests)]),
        recorder.lockHeld(transaction, outcomes),
        claimer.lockDue(transaction, requests),
      ]);
      const recorded = await recorder.record(transaction, held);
      // A lease can end just before its outcome is recorded, and the delivery then looks due.
      if (due.deliveries.some(({ lease }) => lease !== null)) {
        const names = new Set(held.map(({ delivery }) => nameOfRow(delivery)));
        due.deliveries = due.deliveries.filter((delivery) => !names.has(nameOfRow(delivery)));
      }
      const claimed = await claimer.claimDue(transaction, due);
      changeDeliveries(transaction, [...recorded, ...claimed.changes]);
      await recorder.afterSaving(transaction, held, recorded);
      return { claimed, later: await claimer.nextDue(transaction, claimed.emptied) };
    });
    this.askAgain(claimed.unfinished);
    for (const track of later) this.pacer.hint(track, track.dueAt, true);
    this.onClaimed(claimed);
  }

  /** Some record has made the round fail. This finds it, sets it aside, and lets all others through. */
  private async runApart(outcomes: Outcome[], requests: ClaimRequest[]): Promise<unknown> {
    const dropped = await this.recorder.recordApart(outcomes);
    const claim = (some: ClaimRequest[]) => this.claimAndRecord([], some);
    await isolate(requests, claim, (request) =>
      // The bad delivery is somewhere in this track, and is known once it is the oldest.
      isolate([{ ...request, oldest: 1, newest: 0 }], claim, async (_request, error) => {
        const key = await this.parts.store.write((transaction) =>
          postponeOldest(transaction, request, transaction.now + UNREADABLE_WAIT_MS),
        );
        reportSetAside(this.parts, 'delivery', error, { tenantKey: request.tenant, deliveryKey: key });
        this.askAgain([request]);
      }),
    );
    return dropped;
  }

  private askAgain(requests: ClaimRequest[]): void {
    const now = this.parts.clock.now();
    for (const request of requests) this.pacer.hint(request, Math.min(request.dueAt, now), request.hasLater);
  }
}
