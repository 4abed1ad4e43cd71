import { randomInt } from 'node:crypto';
import { connect } from 'node:net';
import pg from 'pg';
import { getOrAdd } from '../../core/collections.js';
import { codeOf, StoreUnavailable } from '../../core/errors.js';
import { decodeRows } from '../driver.js';
import type { Compiled } from '../sql/compile.js';
import { type Connected, hangUp, type Primary, readOnlyError } from './primary.js';

/** Every statement in a transaction finds its rows by key, and stale statistics must not talk the planner out of that. */
const PLANNER_OFF = ['enable_seqscan', 'enable_bitmapscan', 'enable_hashjoin', 'enable_mergejoin', 'enable_memoize'];
const WRITER_SETTINGS = [
  "lock_timeout = '10s'",
  "idle_in_transaction_session_timeout = '8s'",
  'jit = off',
  ...PLANNER_OFF.map((name) => `${name} = off`),
];
const MAINTENANCE_SETTINGS = [
  'lock_timeout = 0',
  'idle_in_transaction_session_timeout = 0',
  'statement_timeout = 0',
  'plan_cache_mode = auto',
  ...PLANNER_OFF.map((name) => `${name} = on`),
];
const BEGIN = 'BEGIN ISOLATION LEVEL READ COMMITTED';
const QUERY_TIMEOUT_MS = 15_000;
const CANCEL_REQUEST = 80_877_102;
/** A plan that was made for an empty table can be ruinous for a full one, so a slow transaction has them made again. */
const SLOW_MS = 30;
const MIN_PLAN_LIFE_MS = 1000;
/** Connection, resource, shutdown, system and lock-timeout errors, a server that has become read-only, and damage. */
const UNAVAILABLE = /^(08|53|57|58|55P03|25P03|25006|XX00[12])/;
/** PostgreSQL reports a change of these by itself, with its next answer. */
const READ_ONLY_PARAMETERS = ['default_transaction_read_only', 'in_hot_standby'];

const { INT2, INT8, NUMERIC } = pg.types.builtins;
const types = new pg.TypeOverrides();
for (const type of [INT8, NUMERIC]) types.setTypeParser(type, Number);
types.setTypeParser(INT2, (flag) => flag === '1');

const statementNames = new Map<string, string>();

/**
 * One connection to the primary. A direct one keeps its settings and prepared statements between transactions. Through a
 * pooler each transaction may meet another server process, so nothing is kept.
 */
export class Session {
  readonly id = randomInt(1, 2 ** 47);
  private epoch: number;
  private failure: Error | undefined;
  private unanswered = 0;
  private readonly timer = setTimeout(() => this.giveUp(), QUERY_TIMEOUT_MS).unref();
  private hasTimeLimit = true;
  private plannedAt = 0;
  private begunAt = 0;
  private wasSlow = false;

  private constructor(
    private readonly primary: Primary,
    private readonly connected: Connected,
  ) {
    this.epoch = primary.epoch;
    const { client } = connected;
    client.on('error', (error) => {
      this.failure ??= error;
    });
    client.connection.on('parameterStatus', ({ parameterName, parameterValue }) => {
      if (parameterValue === 'on' && READ_ONLY_PARAMETERS.includes(parameterName)) this.leaveHost(readOnlyError());
    });
  }

  static async open(primary: Primary, { writes }: { writes: boolean }): Promise<Session> {
    const session = new Session(primary, await primary.connect({ types, pipeline: writes }));
    if (writes && session.connected.isDirect) {
      const settings = [...session.writerSettings(), 'plan_cache_mode = force_generic_plan'];
      await session.run({ text: settings.map((setting) => `SET ${setting}`).join('; '), values: [] }).catch((error) => {
        session.close();
        throw error;
      });
    }
    return session;
  }

  get isUsable(): boolean {
    return !this.failure && this.epoch === this.primary.epoch;
  }

  /** The statements that start a transaction. */
  begin(maintenance: boolean): string {
    const { isDirect } = this.connected;
    const settings = [...(isDirect ? [] : this.writerSettings()), ...(maintenance ? MAINTENANCE_SETTINGS : [])];
    const statements = [BEGIN, ...settings.map((setting) => `SET LOCAL ${setting}`)];
    this.hasTimeLimit = !maintenance;
    this.begunAt = performance.now();
    if (isDirect && this.wasSlow && this.begunAt >= this.plannedAt + MIN_PLAN_LIFE_MS) {
      this.plannedAt = this.begunAt;
      this.wasSlow = false;
      statements.push('DISCARD PLANS');
    }
    return statements.join('; ');
  }

  end(): void {
    this.wasSlow ||= performance.now() > this.begunAt + SLOW_MS;
  }

  /** Sends a statement without waiting for earlier answers. All that are sent in one turn of the event loop share a packet. */
  async run<Row>({ text, values }: Compiled, { prepared = false } = {}): Promise<Row[]> {
    const { client, isDirect } = this.connected;
    const name = prepared && isDirect ? getOrAdd(statementNames, text, () => `s${statementNames.size}`) : undefined;
    const { stream } = client.connection;
    stream.cork();
    process.nextTick(() => stream.uncork());
    if (this.unanswered++ === 0) this.timer.refresh();
    try {
      const { fields = [], rows = [] } = await client.query({ text, values, name, rowMode: 'array' });
      // What a standby answers may be out of date: it may still have a revoked key.
      if (this.failure) throw this.failure;
      return decodeRows(
        fields.map((field) => field.name),
        rows,
      );
    } catch (error) {
      throw this.translate(error);
    } finally {
      if (--this.unanswered > 0) this.timer.refresh();
    }
  }

  close(): void {
    clearTimeout(this.timer);
    hangUp(this.connected.client);
  }

  private writerSettings(): string[] {
    // An acknowledged report must be on disk. A session's own setting also outlasts a reload that turns it off.
    const { synchronousCommit } = this.connected;
    return [...WRITER_SETTINGS, `synchronous_commit = ${synchronousCommit === 'off' ? 'on' : synchronousCommit}`];
  }

  private translate(error: unknown): unknown {
    if (codeOf(error) === '25006') this.leaveHost(readOnlyError());
    if (!this.failure && error instanceof pg.DatabaseError && !UNAVAILABLE.test(codeOf(error))) return error;
    this.failure ??= error as Error;
    return new StoreUnavailable(this.failure);
  }

  /** The other connections to this host are dropped too. New ones look for the primary. */
  private leaveHost(cause: Error): void {
    if (this.epoch === this.primary.epoch) this.primary.epoch++;
    this.failure ??= cause;
  }

  /** Closing the connection is not enough: a server process that waits for a lock does not notice it. */
  private giveUp(): void {
    if (this.unanswered === 0 || !this.hasTimeLimit) return;
    this.leaveHost(new Error(`PostgreSQL did not answer within ${QUERY_TIMEOUT_MS / 1000} s`));
    const { client, route } = this.connected;
    const { processID, secretKey } = client as unknown as { processID: number; secretKey: number };
    const request = Buffer.alloc(16);
    for (const [at, word] of [16, CANCEL_REQUEST, processID, secretKey].entries()) request.writeInt32BE(word, at * 4);
    const socket = route.host.startsWith('/')
      ? connect(`${route.host}/.s.PGSQL.${route.port}`)
      : connect(route.port, route.host);
    // A pooler passes the request on only while it still has our connection.
    socket.setTimeout(1000, () => socket.destroy());
    socket.on('error', () => {}).on('close', () => this.close());
    socket.resume().write(request);
  }
}
