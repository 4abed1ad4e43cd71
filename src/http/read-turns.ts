import type { ServerResponse } from 'node:http';
import { getOrAdd } from '../core/collections.js';
import { ApiError } from '../core/errors.js';
import { Allowance } from './allowance.js';

/** Waits without holding a turn, and then takes a new one. */
export type StepAside = (wait: Promise<void>) => Promise<void>;

/** Nobody reads this answer. It only ends a request whose client has gone. */
const clientLeft = (): ApiError => new ApiError(408, 'REQUEST_TIMEOUT', 'The client left before its turn');

/**
 * Bounds the answers that each share has in memory. A read holds its turn from its first query until the client has
 * taken the answer, and the share's other reads wait in line.
 */
export class ReadTurns {
  private readonly allowance: Allowance;
  private readonly lines = new Map<string, Set<() => void>>();

  constructor(turnsPerShare: number) {
    this.allowance = new Allowance(turnsPerShare);
  }

  /** Runs `read` when its turn comes, unless its client has left by then. */
  async run<Result>(
    share: string,
    response: ServerResponse,
    read: (stepAside: StepAside) => Promise<Result>,
  ): Promise<Result> {
    let giveBack = await this.take(share, response);
    try {
      return await read(async (wait) => {
        giveBack();
        giveBack = () => {};
        await wait;
        giveBack = await this.take(share, response);
      });
    } finally {
      // A client that leaves early frees no turn before now, because its queries still run.
      if (response.destroyed) giveBack();
      else response.once('close', giveBack);
    }
  }

  private take(share: string, response: ServerResponse): Promise<() => void> {
    if (response.destroyed) return Promise.reject(clientLeft());
    return new Promise((resolve, reject) => {
      const line = getOrAdd(this.lines, share, () => new Set());
      const leave = () => {
        line.delete(start);
        reject(clientLeft());
      };
      const start = () => {
        response.off('close', leave);
        resolve(() => {
          this.allowance.add(share, -1);
          this.advance(share);
        });
      };
      response.once('close', leave);
      line.add(start);
      this.advance(share);
    });
  }

  private advance(share: string): void {
    const line = this.lines.get(share) ?? new Set();
    for (const start of line) {
      if (!this.allowance.hasRoom(share, 1)) return;
      this.allowance.add(share, 1);
      line.delete(start);
      start();
    }
    this.lines.delete(share);
  }
}
