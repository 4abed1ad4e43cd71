import { sql } from 'kysely';
import type { Keyring } from '../core/keyring.js';
import { resealUrl } from '../core/url-password.js';
import { first, type Reader, type Writer } from './driver.js';
import type { RowRef } from './resources.js';
import { perEngine } from './sql/query.js';

// Finds and encrypts the passwords in stored `webhook_url`s, for `arauto reencrypt` and for the migration to format 2.
// Because a migration uses it, it names its columns itself.

const CHUNK = 2000;

/** A damaged row must not stop the others. It is reported when something is to be sent with it. */
function orUnchanged(stored: string, change: () => string): string {
  try {
    return change();
  } catch {
    return stored;
  }
}

function placeOf(name: string, column: string, pattern: string, reseal: (keyring: Keyring, stored: string) => string) {
  const [table, field] = [sql.id(name), sql.id(column)];
  const rowOf = ({ tenant, key }: RowRef) => sql`tenant = ${tenant} AND key = ${key}`;
  return {
    /** The next rows in the order of the primary key, each with whether it may hold a password. */
    rowsAfter(reader: Reader, { tenant, key }: RowRef = { tenant: 0, key: 0 }) {
      const next = perEngine({
        sqlite: sql`key > ${key} ORDER BY key`,
        postgres: sql`(tenant, key) > (${tenant}, ${key}) ORDER BY tenant, key`,
      });
      return reader.all(sql<RowRef & { matches: number }>`
        SELECT tenant, key, CASE WHEN ${field} LIKE ${pattern} THEN 1 ELSE 0 END AS matches
        FROM ${table} WHERE ${next} LIMIT ${sql.lit(CHUNK)}`);
    },
    /** Gives how many rows it changed. */
    async reseal(writer: Writer, keyring: Keyring, refs: RowRef[]): Promise<number> {
      let changed = 0;
      for (const ref of refs) {
        const row = await first(
          writer,
          sql<{ stored: string }>`SELECT ${field} AS stored FROM ${table} WHERE ${rowOf(ref)}`,
        );
        const resealed = row && orUnchanged(row.stored, () => reseal(keyring, row.stored));
        if (resealed === row?.stored) continue;
        await writer.all(sql`UPDATE ${table} SET ${field} = ${resealed} WHERE ${rowOf(ref)}`);
        changed++;
      }
      return changed;
    },
  };
}

function resealRecord(keyring: Keyring, stored: string): string {
  const record = JSON.parse(stored);
  const url: unknown = record.state.webhook_url;
  const resealed = typeof url === 'string' ? resealUrl(keyring, url) : url;
  return resealed === url ? stored : JSON.stringify({ ...record, state: { ...record.state, webhook_url: resealed } });
}

/** Payments come first, because new deliveries copy their URL from them. */
export const URL_PLACES = [
  placeOf('resources', 'record', '%"webhook_url":"%@%', resealRecord),
  placeOf('deliveries', 'url', '%@%', resealUrl),
];
