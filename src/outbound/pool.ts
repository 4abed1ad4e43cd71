import type { Socket } from 'node:net';
import type { CancelTimer, Clock } from '../core/clock.js';

/** The request that is using a connection. */
export interface ConnectionUser {
  onData(bytes: Buffer): void;
  onBreak(error: Error): void;
}

export interface Connection {
  readonly socket: Socket;
  /** Only requests with the same key may share it. */
  readonly key: string;
  /** Absent while it is idle. */
  user: ConnectionUser | undefined;
  idleUntil: number;
}

/** Below the 5 s after which Apache and Node close an idle connection. */
const DEFAULT_IDLE_MS = 4000;
const MAX_IDLE_MS = 30_000;
const SWEEP_MS = 1000;
const CLOSED = new Error('closed by the server');

/** A second less than the server's Keep-Alive header promises, so that we are the ones to close. */
function idleMsOf(keepAlive: string | undefined): number {
  const seconds = keepAlive && /timeout=(\d+)/i.exec(keepAlive)?.[1];
  return seconds ? Math.min(MAX_IDLE_MS, (Number(seconds) - 1) * 1000) : DEFAULT_IDLE_MS;
}

/**
 * Keeps at most `maxIdle` connections for later requests, and the longest idle goes first, so thousands of origins cost
 * no more memory or descriptors than a few hundred. Those in use do not count, or one tenant's hanging requests would
 * leave every other with a new handshake for each delivery.
 */
export class ConnectionPool {
  /** The longest idle first. */
  private readonly idle = new Set<Connection>();
  private readonly idleByKey = new Map<string, Connection[]>();
  private cancelSweep: CancelTimer | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly maxIdle: number,
  ) {}

  add(socket: Socket, key: string): Connection {
    const connection: Connection = { socket, key, user: undefined, idleUntil: 0 };
    const onBreak = (error: Error) => {
      const { user } = connection;
      this.discard(connection);
      user?.onBreak(error);
    };
    // Bytes that come while it is idle answer no request, and must not pass for the answer to the next.
    socket.on('data', (bytes) => (connection.user ? connection.user.onData(bytes) : this.discard(connection)));
    socket.on('error', onBreak);
    socket.on('end', () => onBreak(CLOSED));
    return connection;
  }

  /** The most recently used one, so that those that are not needed any more can expire. */
  take(key: string): Connection | undefined {
    const connection = this.idleByKey.get(key)?.at(-1);
    if (!connection || connection.idleUntil <= this.clock.monotonic()) return undefined;
    this.leaveIdle(connection);
    return connection;
  }

  release(connection: Connection, keepAliveHeader: string | undefined): void {
    connection.user = undefined;
    connection.idleUntil = this.clock.monotonic() + idleMsOf(keepAliveHeader);
    this.idle.add(connection);
    const others = this.idleByKey.get(connection.key);
    if (others) others.push(connection);
    else this.idleByKey.set(connection.key, [connection]);
    this.trim();
    this.sweepLater();
  }

  discard(connection: Connection): void {
    connection.user = undefined;
    this.leaveIdle(connection);
    connection.socket.destroy();
  }

  discardIdle(): void {
    for (const connection of this.idle) this.discard(connection);
    this.cancelSweep?.();
    this.cancelSweep = undefined;
  }

  private leaveIdle(connection: Connection): void {
    if (!this.idle.delete(connection)) return;
    const ofKey = this.idleByKey.get(connection.key) ?? [];
    if (ofKey.length > 1) ofKey.splice(ofKey.lastIndexOf(connection), 1);
    else this.idleByKey.delete(connection.key);
  }

  private trim(): void {
    for (const connection of this.idle) {
      if (this.idle.size <= this.maxIdle) return;
      this.discard(connection);
    }
  }

  private sweepLater(): void {
    this.cancelSweep ??= this.clock.after(SWEEP_MS, () => {
      this.cancelSweep = undefined;
      const now = this.clock.monotonic();
      for (const connection of this.idle) if (connection.idleUntil <= now) this.discard(connection);
      if (this.idle.size > 0) this.sweepLater();
    });
  }
}
