import type pg from 'pg';
import { getOrAdd } from '../../core/collections.js';

// Every statement in a transaction finds its rows by key, and stale statistics must not talk the planner out of that.
const SETTINGS = [
  "lock_timeout = '10s'",
  "idle_in_transaction_session_timeout = '8s'",
  'enable_seqscan = off',
  'enable_bitmapscan = off',
  'enable_hashjoin = off',
  'enable_mergejoin = off',
  'enable_memoize = off',
  'jit = off',
];
const BEGIN = 'BEGIN ISOLATION LEVEL READ COMMITTED';
// A plan that was made for an empty table can be ruinous for a full one, so a slow transaction has them made again.
const SLOW_MS = 30;
const MIN_PLAN_LIFE_MS = 1000;

const sessions = new WeakMap<pg.PoolClient, Session>();
const names = new Map<string, string>();

/**
 * What a connection can keep between transactions. A direct one keeps its settings and prepared statements. Through a
 * pooler such as PgBouncer each transaction may meet another server process, so nothing is kept.
 */
export class Session {
  private plannedAt = 0;
  private begunAt = 0;
  private wasSlow = false;

  private constructor(
    private readonly isDirect: boolean,
    private readonly settings: string[],
  ) {}

  static async of(client: pg.PoolClient): Promise<Session> {
    let session = sessions.get(client);
    if (session) return session;
    const [server] = (
      await client.query("SELECT pg_backend_pid() AS pid, current_setting('synchronous_commit') AS sync")
    ).rows;
    // An acknowledged report must be on disk, whatever the server's default.
    const settings = server.sync === 'off' ? [...SETTINGS, 'synchronous_commit = on'] : SETTINGS;
    // A pooler gives its clients process ids of its own making.
    session = new Session('processID' in client && client.processID === server.pid, settings);
    if (session.isDirect)
      await client.query(
        [...settings, 'plan_cache_mode = force_generic_plan'].map((setting) => `SET ${setting}`).join('; '),
      );
    sessions.set(client, session);
    return session;
  }

  /** The statements that start a transaction. */
  begin(): string {
    if (!this.isDirect) return [BEGIN, ...this.settings.map((setting) => `SET LOCAL ${setting}`)].join('; ');
    this.begunAt = performance.now();
    if (!this.wasSlow || this.begunAt < this.plannedAt + MIN_PLAN_LIFE_MS) return BEGIN;
    this.plannedAt = this.begunAt;
    this.wasSlow = false;
    return `${BEGIN}; DISCARD PLANS`;
  }

  end(): void {
    this.wasSlow ||= performance.now() > this.begunAt + SLOW_MS;
  }

  /** The name to prepare a statement under, if it can be kept. */
  nameOf(text: string): string | undefined {
    return this.isDirect ? getOrAdd(names, text, () => `s${names.size}`) : undefined;
  }
}
