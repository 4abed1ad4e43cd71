import { StoreUnavailable } from '../../core/errors.js';
import type { Primary } from './primary.js';
import { Session } from './session.js';

const MAX_WAIT_MS = 5000;

/** Connections to the primary. The pg package's own pool knows one host, and cannot drop all its connections when that host stops being the primary. */
export class Pool {
  private readonly idle: Session[] = [];
  private readonly waiting = new Set<() => void>();
  private free: number;
  private closed = false;

  constructor(
    private readonly primary: Primary,
    private readonly options: { size: number; writes: boolean },
  ) {
    this.free = options.size;
  }

  async acquire(): Promise<Session> {
    if (this.closed) throw new StoreUnavailable(new Error('The database is closed'));
    if (this.free > 0) this.free--;
    else await this.waitForPlace();
    for (let session = this.idle.pop(); session; session = this.idle.pop()) {
      if (session.isUsable) return session;
      session.close();
    }
    return Session.open(this.primary, this.options).catch((error) => {
      this.passPlaceOn();
      throw error instanceof StoreUnavailable ? error : new StoreUnavailable(error);
    });
  }

  release(session: Session): void {
    if (session.isUsable && !this.closed) this.idle.push(session);
    else session.close();
    this.passPlaceOn();
  }

  close(): void {
    this.closed = true;
    for (const session of this.idle.splice(0)) session.close();
  }

  private waitForPlace(): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.waiting.delete(go);
        reject(new StoreUnavailable(new Error(`Every connection to PostgreSQL was busy for ${MAX_WAIT_MS / 1000} s`)));
      }, MAX_WAIT_MS);
      const go = () => {
        clearTimeout(timer);
        this.waiting.delete(go);
        resolve();
      };
      this.waiting.add(go);
    });
  }

  private passPlaceOn(): void {
    const [next] = this.waiting;
    if (next) next();
    else this.free++;
  }
}
