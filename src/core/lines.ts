import { getOrAdd } from './collections.js';

interface Line {
  running: number;
  /** The sizes of those that run. */
  load: number;
  waiting: Set<{ size: number; start(): void }>;
}

/** Lets each share have only so much work running. The rest of its work waits, in order, and other shares' does not. */
export class Lines {
  private readonly lines = new Map<string, Line>();

  /** Work that is larger than `capacity` runs alone. */
  constructor(private readonly capacity: number) {}

  async run<Result>(share: string, size: number, work: () => Promise<Result>): Promise<Result> {
    const line = getOrAdd(this.lines, share, (): Line => ({ running: 0, load: 0, waiting: new Set() }));
    if (line.waiting.size > 0 || !this.enter(line, size))
      await new Promise<void>((start) => line.waiting.add({ size, start }));
    try {
      return await work();
    } finally {
      line.running--;
      line.load -= size;
      for (const next of line.waiting) {
        if (!this.enter(line, next.size)) break;
        line.waiting.delete(next);
        next.start();
      }
      if (line.running === 0) this.lines.delete(share);
    }
  }

  private enter(line: Line, size: number): boolean {
    if (line.running > 0 && line.load + size > this.capacity) return false;
    line.running++;
    line.load += size;
    return true;
  }
}
