import type { Clock } from '../core/clock.js';
import { codeOf, messageOf, StoreUnavailable } from '../core/errors.js';
import type { Reader } from './driver.js';

/** How long a fault counts, by its code. A damaged SQLite file stays so until it is restored, which takes a restart. */
const LASTS_MS: [RegExp, number][] = [
  [/^SQLITE_(CORRUPT|NOTADB)/, Infinity],
  [/^(SQLITE_(FULL|IOERR)|53100|58030|XX00[12])/, 5000],
];

/** Remembers a full disk or a damaged page, which a small check may not meet where a real statement did. */
export class StorageFaults {
  private last: { message: string; until: number } | undefined;

  constructor(private readonly clock: Clock) {}

  get current(): string | undefined {
    return this.last && this.clock.monotonic() < this.last.until ? this.last.message : undefined;
  }

  note(error: unknown): void {
    if (!(error instanceof StoreUnavailable) || this.last?.until === Infinity) return;
    const lastsMs = LASTS_MS.find(([code]) => code.test(codeOf(error.cause)))?.[1];
    if (lastsMs) this.last = { message: messageOf(error.cause), until: this.clock.monotonic() + lastsMs };
  }

  watch(reader: Reader): Reader {
    const rethrow = (error: unknown): never => {
      this.note(error);
      throw error;
    };
    return {
      all: (query) => reader.all(query).catch(rethrow),
      each: (statement, rows) => reader.each(statement, rows).catch(rethrow),
    };
  }
}
