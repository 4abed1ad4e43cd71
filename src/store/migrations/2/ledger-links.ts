import { getOrAdd, unique } from '../../../core/collections.js';
import type { Link } from '../../../payments/ledger/links.js';
import type { Connection } from '../../driver.js';
import { selectFrom, upsertInto } from '../../sql/bulk.js';
import { table, text } from '../../sql/table.js';

const links = table('links', { name: text(), record: text() }, ['name']);
const FIND = selectFrom(links, ['name']);
const SAVE = upsertInto(links);

/** Reads these links, lets `edit` change or begin any of them, and saves them. */
export async function editLinks<Result>(
  connection: Connection,
  names: string[],
  edit: (linkOf: (name: string) => Omit<Link, 'name'>) => Result,
): Promise<Result> {
  const rows = await connection.each(
    FIND,
    unique(names).map((name) => ({ name })),
  );
  const byName = new Map(rows.map(({ name, record }): [string, Omit<Link, 'name'>] => [name, JSON.parse(record)]));
  const result = edit((name) => getOrAdd(byName, name, () => ({ claims: [] })));
  connection.write(
    SAVE,
    [...byName].map(([name, link]) => ({ name, record: JSON.stringify(link) })),
  );
  return result;
}
