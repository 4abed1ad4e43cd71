import Database from 'better-sqlite3';
import { sql } from 'kysely';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { compileForRows } from '../../src/store/postgres/compile.js';
import { Primary } from '../../src/store/postgres/primary.js';
import { Session } from '../../src/store/postgres/session.js';
import { compile } from '../../src/store/sql/compile.js';
import { stepsForRows } from '../../src/store/sqlite/compile.js';
import { databasePath } from '../../src/store/sqlite/files.js';
import { openDriver } from '../../src/store/store.js';
import { newLocation, ok, removeLocation, startArauto } from '../support/arauto.js';
import { TestClock } from '../support/clock.js';
import { query } from '../support/postgres-server.js';
import { onBothDatabases } from '../support/programs.js';
import { startReceiver } from '../support/receiver.js';

const BACKLOG = 4000;
const GROWING = ['resources', 'search_terms', 'events', 'deliveries', 'queue'];

function compiledForRows(engine, statement, rows) {
  if (engine === 'postgres') return compileForRows([{ statement, rows }]);
  const [step] = stepsForRows(statement, rows.slice(0, 1));
  return { text: step.sql, values: step.values };
}

/** A driver that notes each query with its values, and the first use of each statement for many rows. */
function recording(driver, statements) {
  const { engine } = driver;
  function spy(target, inTransaction) {
    const note = (use, compiled) => statements.has(use) || statements.set(use, { ...compiled, inTransaction });
    const noteRows = (statement, rows) =>
      rows.length === 0 || statement.sqlite.forRows || note(statement, compiledForRows(engine, statement, rows));
    const noteQuery = (compiled) => note(JSON.stringify(compiled), compiled);
    return {
      id: target.id,
      all: (query) => noteQuery(compile(engine, query.toOperationNode())) && target.all(query),
      each: (statement, rows) => noteRows(statement, rows) && target.each(statement, rows),
      write: (statement, rows) => noteRows(statement, rows) && target.write(statement, rows),
      script: (text) => target.script(text),
      commit: () => target.commit(),
      rollback: () => target.rollback(),
    };
  }
  const [reader, quickReader] = [spy(driver.reader, false), spy(driver.quickReader, false)];
  return { ...driver, reader, quickReader, begin: async (options) => spy(await driver.begin(options), true) };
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
  const open = (writes) => Session.open(new Primary(databaseUrl), { writes });
  const [reader, writer] = [await open(false), await open(true)];
  const faults = [];
  for (const { text, values, inTransaction } of statements) {
    const session = inTransaction ? writer : reader;
    await session.run({ text: 'BEGIN', values: [] });
    const [explained] = await session.run({ text: `EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values });
    await session.run({ text: 'ROLLBACK', values: [] });
    faults.push(...visits(explained['QUERY PLAN'][0].Plan).map((fault) => `${fault} in ${text}`));
  }
  for (const session of [reader, writer]) session.close();
  return faults;
}

/** Each step of SQLite's plan that scans a growing table, or searches it by tenant alone without a LIMIT that ends it early. */
function sqliteFaults({ dataDir }, statements) {
  const database = new Database(databasePath(dataDir), { readonly: true });
  const faults = statements.flatMap(({ text, values }) => {
    const sql = text.replaceAll('"', '');
    const plan = database
      .prepare(`EXPLAIN QUERY PLAN ${text}`)
      .all(...values)
      .map(({ detail }) => detail);
    const names = GROWING.flatMap((table) => [
      table,
      ...[...sql.matchAll(new RegExp(`\\b${table} (?:as )?(\\w)\\b`, 'g'))].map((match) => match[1]),
    ]);
    const stopsEarly = /limit/i.test(sql) && !plan.some((detail) => detail.includes('TEMP B-TREE'));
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
    await expect.poll(tenant.stats).toMatchObject({ DELIVERED: 2, FAILED: 2 });
    clock.advance(3000);
    await failing.received(4);
    await expect.poll(tenant.stats).toMatchObject({ FAILED: 2 });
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
      'order by due_at asc, delivery asc limit',
      'order by due_at desc, delivery desc limit',
      'with recursive',
      'update deliveries',
      'delete from queue',
      'from search_terms',
      'failed_deliveries as s',
    ]) {
      expect(
        used.some(({ text }) => text.replaceAll('"', '').toLowerCase().includes(part)),
        part,
      ).toBe(true);
    }
    expect(await faultsOf(location, used)).toEqual([]);
  });

  it('would be caught if one did', async () => {
    const scan = compile(database, sql`SELECT key FROM deliveries WHERE attempts = ${9}`.toOperationNode());
    expect(await faultsOf(location, [scan])).toHaveLength(1);
  });
});
