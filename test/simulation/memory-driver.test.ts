import { sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { openMemoryDriver } from './memory-driver.js';

const NOTES = sql`SELECT text FROM notes`;

it.each([
  ['commit', [{ text: 'first' }, { text: 'second' }]],
  ['rollback', []],
])("hides a transaction's writes from readers, and keeps them for itself until its %s", async (end, kept) => {
  const driver = openMemoryDriver();
  onTestFinished(driver.close);
  const setUp = await driver.begin();
  await setUp.script('CREATE TABLE notes (text)');
  await setUp.commit();

  const connection = await driver.begin();
  for (const text of ['first', 'second']) {
    await connection.all(sql`INSERT INTO notes VALUES (${text})`);
    expect(await driver.reader.all(NOTES)).toEqual([]);
  }
  expect(await connection.all(NOTES)).toHaveLength(2);
  expect(await driver.reader.all(NOTES)).toEqual([]);
  await connection[end]();
  expect(await driver.reader.all(NOTES)).toEqual(kept);
});
