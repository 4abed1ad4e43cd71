import type { ServerResponse } from 'node:http';
import { getOrAdd } from '../core/collections.js';
import { RateLimited } from '../core/rate-limiter.js';
import { SECOND_MS } from '../core/time.js';
import { Allowance } from './allowance.js';

/** Waits without holding a turn, and then takes a new one. */
export type StepAside = (wait: Promise<void>) => Promise<void>;

/** Work that kept the event loop busy for less than this is no burden, and earns no rest. */
const LIGHT_WORK_MS = 20;
const MAX_REST_MS = SECOND_MS;

interface TurnRules {
  perShare: number;
  /** How long a request may stand in line. */
  requestSeconds: number;
  /** After heavy work a turn stays taken for as long again, so that one share gets at most half of the event loop. */
  rests?: boolean;
}

/**
 * Bounds the requests that each share has at work, and so the answers that it has in memory. A request holds its turn
 * until the client has taken the answer, and the share's other requests wait in line. The times here are those of the
 * event loop and of sockets, so they are real and not the Clock's.
 */
export class Turns {
  private readonly allowance: Allowance;
  private readonly lines = new Map<string, Set<() => void>>();

  constructor(private readonly rules: TurnRules) {
    this.allowance = new Allowance(rules.perShare);
  }

  /** Runs `work` when its turn comes, unless its client has left by then. */
  async run<Result>(
    share: string,
    response: ServerResponse,
    work: (stepAside: StepAside) => Promise<Result>,
  ): Promise<Result> {
    let giveBack = await this.take(share, response);
    const start = this.rules.rests && performance.eventLoopUtilization();
    try {
      return await work(async (wait) => {
        giveBack();
        giveBack = () => {};
        await wait;
        giveBack = await this.take(share, response);
      });
    } finally {
      const busyMs = start ? performance.eventLoopUtilization(start).active : 0;
      const end = busyMs < LIGHT_WORK_MS ? giveBack : () => setTimeout(giveBack, Math.min(busyMs, MAX_REST_MS));
      // A client that leaves early frees no turn before now, because its work still runs.
      if (response.destroyed) end();
      else response.once('close', end);
    }
  }

  private take(share: string, response: ServerResponse): Promise<() => void> {
    const { requestSeconds } = this.rules;
    return new Promise((resolve, reject) => {
      const line = getOrAdd(this.lines, share, () => new Set());
      const leaveLine = () => {
        line.delete(start);
        clearTimeout(deadline);
        response.off('close', giveUp);
      };
      const giveUp = () => {
        leaveLine();
        reject(new RateLimited(`Past the limit of ${requestSeconds} s of waiting behind your other requests`, 1));
      };
      const start = () => {
        leaveLine();
        this.allowance.add(share, 1);
        resolve(() => {
          this.allowance.add(share, -1);
          this.advance(share);
        });
      };
      const deadline = setTimeout(giveUp, requestSeconds * SECOND_MS);
      response.once('close', giveUp);
      if (response.destroyed) giveUp();
      else line.add(start);
      this.advance(share);
    });
  }

  private advance(share: string): void {
    for (const start of this.lines.get(share) ?? []) {
      if (!this.allowance.hasRoom(share, 1)) return;
      start();
    }
    this.lines.delete(share);
  }
}
