import type { Server } from 'node:http';
import { setImmediate as nextTurn } from 'node:timers/promises';

/** A steady stream of connections must not hold work back for good. This time is real, and not the Clock's. */
const MAX_HOLD_MS = 50;

/**
 * Node accepts one connection in each turn of its event loop. If each turn also did a tenant's work, a burst of that
 * tenant's connections would keep a backend's new one waiting for seconds. So such work waits until a burst is in.
 */
export class Accepts {
  /** Set while connections are arriving. */
  burst: Promise<void> | undefined;
  private count = 0;

  constructor(server: Server) {
    server.on('connection', () => {
      this.count++;
      this.burst ??= this.untilQuietTurn();
    });
  }

  private async untilQuietTurn(): Promise<void> {
    const deadline = performance.now() + MAX_HOLD_MS;
    // The rest of the turn that accepted the first one.
    await nextTurn();
    for (let seen = 0; seen < this.count && performance.now() < deadline; await nextTurn()) seen = this.count;
    this.burst = undefined;
  }
}
