import Database from 'better-sqlite3';
import pg from 'pg';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { statementFor, statementForRows } from '../../src/store/postgres/compile.js';
import { Session } from '../../src/store/postgres/session.js';
import { stepFor } from '../../src/store/sqlite/compile.js';
import { databasePath } from '../../src/store/sqlite/files.js';
import { openDriver } from '../../src/store/store.js';
import { newLocation, ok, removeLocation, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { query } from '../support/postgres-server.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const BACKLOG = 4000;
const GROWING = ['resources', 'terms', 'events', 'deliveries', 'queue'];

/** A driver that notes the first use of each statement, for each endpoint that it filters by. */
function recording(driver, statements) {
  const note = (sql, call) => {
    const use = `${sql} ${call.parameters?.lanes}`;
    return statements.has(use) || call.rows?.length === 0 || statements.set(use, { sql, ...call });
  };
  const spy = (target, inTransaction) => ({
    all: (sql, parameters = {}) => note(sql, { parameters, inTransaction }) && target.all(sql, parameters),
    each: (sql, rows) => note(sql, { rows, inTransaction }) && target.each(sql, rows),
    write: (sql, rows) => (sql.startsWith('INSERT') || note(sql, { rows, inTransaction })) && target.write(sql, rows),
    script: (sql) => target.script(sql),
    commit: () => target.commit(),
    rollback: () => target.rollback(),
  });
  return { ...driver, reader: spy(driver.reader, false), begin: async () => spy(await driver.begin(), true) };
}

/** Each step of PostgreSQL's plan that really visits a good part of the backlog. */
async function postgresFaults({ databaseUrl }, statements) {
  const visits = (node) => [
    ...(node['Relation Name'] &&
    (node['Actual Rows'] + (node['Rows Removed by Filter'] ?? 0)) * node['Actual Loops'] > BACKLOG / 8
      ? [`${node['Node Type']} of ${node['Relation Name']}`]
      : []),
    ...(node.Plans ?? []).flatMap(visits),
  ];
  const [reader, writer] = [new pg.Client(databaseUrl), new pg.Client(databaseUrl)];
  await Promise.all([reader.connect(), writer.connect()]);
  await Session.of(writer);
  const faults = [];
  for (const { sql, rows, parameters, inTransaction } of statements) {
    const { text, values } = rows ? statementForRows([{ sql, rows }]) : statementFor(sql, parameters);
    const client = inTransaction ? writer : reader;
    await client.query('BEGIN');
    const [{ Plan }] = (await client.query(`EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values)).rows[0]['QUERY PLAN'];
    await client.query('ROLLBACK');
    faults.push(...visits(Plan).map((fault) => `${fault} in ${sql}`));
  }
  await Promise.all([reader.end(), writer.end()]);
  return faults;
}

/** Each step of SQLite's plan that scans a growing table, or searches it by tenant alone without a LIMIT that ends it early. */
function sqliteFaults({ dataDir }, statements) {
  const database = new Database(databasePath(dataDir), { readonly: true });
  const faults = statements.flatMap(({ sql, rows, parameters }) => {
    const step = stepFor(sql, [rows?.[0] ?? parameters]);
    const plan = database
      .prepare(`EXPLAIN QUERY PLAN ${step.sql}`)
      .all(...step.values)
      .map(({ detail }) => detail);
    const names = GROWING.flatMap((table) => [
      table,
      ...[...sql.matchAll(new RegExp(`\\b${table} (\\w)\\b`, 'g'))].map((match) => match[1]),
    ]);
    const stopsEarly = /LIMIT/.test(sql) && !plan.some((detail) => detail.includes('TEMP B-TREE'));
    const isWide = (detail) =>
      names.includes(detail.split(' ')[1]) &&
      (/^SCAN|AUTOMATIC/.test(detail) || (detail.endsWith('(tenant=?)') && !stopsEarly));
    const isOwnSubquery = (detail) => plan.some((other) => other.endsWith(`CO-ROUTINE ${detail.split(' ')[1]}`));
    return plan.filter((detail) => isWide(detail) && !isOwnSubquery(detail)).map((detail) => `${detail} in ${sql}`);
  });
  database.close();
  return faults;
}

onBothDatabases('the hot queries on skewed data', (database) => {
  const faultsOf = database === 'postgres' ? postgresFaults : sqliteFaults;
  const statements = new Map();
  const clock = new TestClock();
  let location: object;
  let arauto: Awaited<ReturnType<typeof startArauto>>;

  beforeAll(async () => {
    location = await newLocation(database);
    arauto = await startArauto({
      location,
      clock,
      openDriver: async () => recording(await openDriver(location), statements),
    });
  });
  afterAll(() => arauto.stop().then(() => removeLocation(location)));

  it('never walk through the backlog of one lane or the history of one tenant', async () => {
    const [hanging, healthy, failing] = [
      await startReceiver(() => {}),
      await startReceiver(),
      await startReceiver(500),
    ];
    const tenant = await arauto.createTenant();
    const crowded = await tenant.addEndpoint(hanging.url, ['charge.created']);
    const endpoint = await tenant.addEndpoint(healthy.url, ['charge.paid']);
    await tenant.addEndpoint(failing.url, ['charge.paid']);
    const charge = (number) => ({
      id: `ch_${number}`,
      amount: 100,
      external_id: `order-${number}`,
      pix: { txid: `tx${number}` },
    });
    for (let first = 0; first < BACKLOG; first += 500) {
      const events = Array.from({ length: 500 }, (_, at) => ({
        tenant: tenant.id,
        type: 'charge.created',
        data: charge(first + at),
      }));
      await ok(arauto.admin('POST', '/admin/v1/events/batch', { events }));
    }
    if (database === 'postgres') await query(location.databaseUrl, 'ANALYZE');

    statements.clear();
    const { events } = await tenant.publish('charge.paid', charge(7), { idempotencyKey: 'once' });
    await tenant.publish('charge.paid', charge(8));
    await expect.poll(tenant.stats, { timeout: 30_000 }).toMatchObject({ DELIVERED: 2, FAILED: 2 });
    clock.advance(3000);
    await failing.received(4);
    await expect.poll(tenant.stats, { timeout: 30_000 }).toMatchObject({ FAILED: 2 });
    const [delivery] = await tenant.deliveries(`eventId=${events[0].id}`);
    const filters = [
      '',
      'status=FAILED',
      'status=CANCELLED',
      'status=PENDING',
      'eventType=payout.paid',
      `endpointId=${endpoint.id}`,
      `endpointId=${crowded.id}`,
      `endpointId=${crowded.id}&eventType=charge.created`,
      `endpointId=${crowded.id}&status=PENDING`,
      'externalId=order-7',
      'resourceId=ch_7',
      'q=tx7',
    ];
    for (const path of [
      ...filters.map((filter) => `deliveries?${filter}`),
      `deliveries/${delivery.id}`,
      'events',
      'feed',
      'stats',
      'overview',
    ]) {
      await ok(tenant.live('GET', `/v1/webhooks/${path}`));
    }
    await ok(tenant.test('GET', '/v1/webhooks/feed'));
    await ok(tenant.live('GET', '/v1/med/cases'));
    await ok(arauto.admin('GET', `/admin/v1/tenants/${tenant.id}/timeline?q=order-7`));
    hanging.close();
    await arauto.stop();

    const used = [...statements.values()];
    for (const part of [
      'SKIP LOCKED',
      'WITH RECURSIVE',
      'UPDATE deliveries',
      'DELETE FROM queue',
      'FROM terms',
      'setbacks s',
    ]) {
      expect(
        used.some(({ sql }) => sql.includes(part)),
        part,
      ).toBe(true);
    }
    expect(await faultsOf(location, used)).toEqual([]);
  });

  it('would be caught if one did', async () => {
    const sql = 'SELECT key FROM deliveries WHERE attempts = $attempts';
    expect(await faultsOf(location, [{ sql, parameters: { attempts: 9 } }])).toHaveLength(1);
  });
});
