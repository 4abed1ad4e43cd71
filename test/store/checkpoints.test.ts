import { statSync } from 'node:fs';
import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { databasePath } from '../../src/store/sqlite/files.js';
import { newLocation, openStore, removeLocation } from '../support/arauto.js';

const MB = 1024 * 1024;

it("copies SQLite's log into the database while writes go on, and starts it over", async () => {
  const location = await newLocation('sqlite');
  const store = await openStore(location);
  onTestFinished(() => store.close().then(() => removeLocation(location)));
  const megabytesIn = (suffix) => statSync(databasePath(location.dataDir) + suffix).size / MB;
  await store.write((transaction) => transaction.all(sql`CREATE TABLE filler (bytes blob)`));

  let written = 0;
  const hasStartedOver = () => written > megabytesIn('-wal') + 10;
  for (; written < 400 && !hasStartedOver(); written++) {
    await store.write((transaction) => transaction.all(sql`INSERT INTO filler VALUES (zeroblob(${MB}))`));
  }
  expect(hasStartedOver()).toBe(true);
  expect(await store.reader.all(sql`SELECT SUM(length(bytes)) AS bytes FROM filler`)).toEqual([
    { bytes: written * MB },
  ]);
});
