import { expect, it } from 'vitest';
import { deliveriesOfEvents } from '../../src/store/deliveries.js';
import { lockDueDeliveries } from '../../src/store/queue.js';
import { insertInto, selectFrom } from '../../src/store/sql/bulk.js';
import { columnName } from '../../src/store/sql/table.js';
import * as declared from '../../src/store/tables/index.js';
import { onBothDatabases } from '../support/programs.js';
import { readOn, tablesOf } from '../support/tables.js';
import { addDelivery, ODD_TEXT, suiteStore } from './fixtures.js';

const TABLES = Object.values(declared);
const TYPES = { smallint: 'flag', integer: 'integer', bigint: 'integer', text: 'text' };

async function realShape(store, name) {
  const columns = await readOn(store, {
    postgres: `SELECT attname AS name, format_type(atttypid, NULL) AS type, attnotnull::int AS required,
        COALESCE(attnum = ANY(indkey), false)::int AS in_key
      FROM pg_attribute LEFT JOIN pg_index ON indrelid = attrelid AND indisprimary
      WHERE attrelid = '${name}'::regclass AND attnum > 0 AND NOT attisdropped`,
    sqlite: `SELECT name, lower(type) AS type, "notnull" OR pk AS required, pk AS in_key FROM pragma_table_info('${name}')`,
  });
  return Object.fromEntries(
    columns.map(({ name, type, required, inKey }) => [
      name,
      { type: TYPES[type], nullable: !required, inKey: inKey > 0 },
    ]),
  );
}

onBothDatabases('the declared tables', (database) => {
  const suite = suiteStore(database);

  it('are all that the migrations make', async () => {
    expect(await tablesOf(suite.store)).toEqual([...TABLES.map(({ name }) => name), 'migrations'].sort());
  });

  it.each(TABLES)('give the real columns and primary key of $name', async ({ name, columns, primaryKey }) => {
    const shape = Object.entries(columns).map(([field, column]) => [
      columnName(field),
      { ...column, inKey: primaryKey[database].includes(field) },
    ]);
    expect(await realShape(suite.store, name)).toEqual(Object.fromEntries(shape));
  });

  it.each(TABLES)('give back the rows that are written to $name', async (table) => {
    const rowNumbered = (number) => {
      const values = { integer: 1000 + number, text: `${ODD_TEXT}${number}`, flag: number % 2 === 0 };
      const fields = Object.entries(table.columns);
      return Object.fromEntries(
        fields.map(([field, { type, nullable }]) => [field, nullable && number === 0 ? null : values[type]]),
      );
    };
    const rows = Array.from({ length: 21 }, (_, number) => rowNumbered(number));
    const undo = new Error('Undo');
    const writing = suite.store.write(async (transaction) => {
      transaction.write(insertInto(table), rows);
      expect(await transaction.each(selectFrom(table, table.key), rows)).toEqual(rows);
      throw undo;
    });
    await expect(writing).rejects.toBe(undo);
  });

  it('give the fields of the claim, which is plain SQL', async () => {
    const tenant = await suite.newTenant();
    const { event, lane } = await suite.locked(tenant, (transaction) => addDelivery(transaction, tenant));
    const [delivery] = await deliveriesOfEvents(suite.reader, [{ tenant, key: event }]);
    const due = await suite.store.write((transaction) =>
      lockDueDeliveries(transaction, [{ tenant, lane, track: 0, oldest: 1, newest: 0 }]),
    );
    expect(due).toEqual([{ ...delivery, eventId: `evt_${event}`, body: '{}', otherBodies: null }]);
  });
});
