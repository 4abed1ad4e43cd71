import { getOrAdd, present, unique } from '../core/collections.js';
import { firstKeyAt } from '../core/ids.js';
import { HOUR_MS } from '../core/time.js';
import { addCounterChanges, type CounterChange, emptyChange, type LaneInMode } from './counters.js';
import type { Connection, Writer } from './driver.js';
import type { CommitHint } from './hints.js';
import { selectFrom, upsertInto } from './sql/bulk.js';
import type { Query } from './sql/query.js';
import type { Statement } from './sql/statement.js';
import type { RowOf } from './sql/table.js';
import { tenantStates } from './tables/index.js';

// Locks are taken in this order, so that no two transactions wait for each other:
//
//   1. Tenants (`lockTenants`), all that are known to be needed in one call, which sorts them.
//   2. Links (`lockLinks`): the txids, references and ids under which charges and Pix find each other. A link owns the
//      Pix that have no charge yet, and adding one that does not exist counts as locking it.
//   3. The rows that those tenants and links own: Pix (`lockPix`), queued deliveries and so on.
//
// A replay job's row comes before all of these, and is taken by nothing that holds one of them.
//
// A plan that comes upon another tenant's charge does not lock it late: it throws `LostRace`, and starts again.
//
// A claim or a sweep takes rows without their tenant, but skips those that are locked, so it never waits. If two
// transactions do meet in another order, PostgreSQL ends one of them, and `Store.write` runs it again.

export type TenantState = RowOf<typeof tenantStates>;

/** The last key that this process gave out. */
export interface KeySource {
  lastKey: number;
}

const LOCK = selectFrom(tenantStates, ['tenant'], { forUpdate: true });
const SAVE_STATE = upsertInto(tenantStates);

/** A write transaction. It gathers the tenants' state, counter changes and hints, and saves them when it commits. */
export class Transaction implements Writer {
  private readonly locked = new Map<number, TenantState>();
  private readonly changed = new Set<TenantState>();
  private readonly reconfigured = new Set<number>();
  private readonly counterChanges: Record<'live' | 'test', Map<number, Map<number, CounterChange>>> = {
    live: new Map(),
    test: new Map(),
  };
  private readonly dueTracks = new Map<
    string,
    { tenant: number; lane: number; track: number; first: number; last: number }
  >();
  private readonly grownFeeds = new Set<number>();
  private readonly hints: CommitHint[] = [];
  private readonly endListeners: ((committed: boolean) => void)[] = [];

  constructor(
    private readonly connection: Connection,
    private readonly keys: KeySource,
    readonly now: number,
  ) {}

  all<Row>(query: Query<Row>): Promise<Row[]> {
    return this.connection.all(query);
  }

  each<Input, Row>(statement: Statement<Input, Row>, rows: readonly NoInfer<Input>[]): Promise<Row[]> {
    return this.connection.each(statement, rows);
  }

  /** The rows must not change afterwards: they may be sent later. */
  write<Input>(statement: Statement<Input>, rows: readonly NoInfer<Input>[]): void {
    this.connection.write(statement, rows);
  }

  /**
   * Whatever makes or moves a tenant's rows takes this lock first, and reads in later statements, which see all that
   * the last holder committed.
   */
  async lockTenants(tenants: Iterable<number>): Promise<void> {
    const wanted = unique(tenants).filter((tenant) => !this.locked.has(tenant));
    const rows = wanted.sort((a, b) => a - b).map((tenant) => ({ tenant }));
    for (const state of await this.each(LOCK, rows)) this.locked.set(state.tenant, state);
  }

  hasLocked(tenant: number): boolean {
    return this.locked.has(tenant);
  }

  stateOf(tenant: number): Readonly<TenantState> {
    return present(this.locked.get(tenant), `The lock of tenant ${tenant}`);
  }

  /** Under the tenant's lock each key is greater than all before it, which is what makes the feed gap-free. */
  nextKey(tenant: number): number {
    const state = this.change(tenant);
    state.lastKey = this.nextSharedKey(state.lastKey);
    return state.lastKey;
  }

  /** A key for a row that belongs to no tenant. */
  nextSharedKey(after = 0): number {
    this.keys.lastKey = Math.max(firstKeyAt(this.now), this.keys.lastKey + 1, after + 1);
    return this.keys.lastKey;
  }

  nextVersion(tenant: number): number {
    this.reconfigured.add(tenant);
    return ++this.change(tenant).version;
  }

  /** Whether the tenant's settings, as this transaction sees them, may yet be rolled back. */
  hasReconfigured(tenant: number): boolean {
    return this.reconfigured.has(tenant);
  }

  raiseFeedFloor(tenant: number, key: number): void {
    const state = this.change(tenant);
    state.feedFloor = Math.max(state.feedFloor, key);
  }

  countersOf(ref: LaneInMode): CounterChange {
    const tenants = this.counterChanges[ref.test ? 'test' : 'live'];
    const lanes = getOrAdd(tenants, ref.tenant, () => new Map<number, CounterChange>());
    return getOrAdd(lanes, ref.lane, () => emptyChange(ref, Math.floor(this.now / HOUR_MS)));
  }

  noteDue({ tenant, lane, track, dueAt }: { tenant: number; lane: number; track: number; dueAt: number }): void {
    const name = `${tenant}:${lane}:${track}`;
    const due = getOrAdd(this.dueTracks, name, () => ({ tenant, lane, track, first: dueAt, last: dueAt }));
    due.first = Math.min(due.first, dueAt);
    due.last = Math.max(due.last, dueAt);
  }

  noteEvent(tenant: number): void {
    this.grownFeeds.add(tenant);
  }

  /** Passed on once the transaction has committed. */
  hint(hint: CommitHint): void {
    this.hints.push(hint);
  }

  onEnd(listener: (committed: boolean) => void): void {
    this.endListeners.push(listener);
  }

  tellEnd(committed: boolean): void {
    for (const listener of this.endListeners.splice(0)) listener(committed);
  }

  async commit(): Promise<CommitHint[]> {
    this.write(SAVE_STATE, [...this.changed]);
    const { live, test } = this.counterChanges;
    addCounterChanges(
      this.connection,
      [...live.values(), ...test.values()].flatMap((lanes) => [...lanes.values()]),
    );
    await this.connection.commit();
    const { hints } = this;
    for (const { first, last, ...track } of this.dueTracks.values()) {
      hints.push({ kind: 'due', ...track, dueAt: first });
      // Tells the dispatcher that more waits behind the first.
      if (last > first) hints.push({ kind: 'due', ...track, dueAt: last });
    }
    for (const tenant of this.grownFeeds) hints.push({ kind: 'events', tenant });
    return hints;
  }

  private change(tenant: number): TenantState {
    const state: TenantState = this.stateOf(tenant);
    this.changed.add(state);
    return state;
  }
}
