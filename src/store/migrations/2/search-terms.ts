import { crc32 } from 'node:zlib';
import { sql } from 'kysely';
import { type Payment, searchTermsOf } from '../../../payments/kinds.js';
import { indexedTerms } from '../../../payments/search-terms.js';
import { deleteFrom, insertNewInto } from '../../sql/bulk.js';
import { integer, table } from '../../sql/table.js';
import { termHash } from '../../term-hash.js';
import { inChunks, type Step } from '../step.js';

interface ResourceRow {
  tenant: number;
  key: number;
  id: string;
  test: boolean;
  kind: Payment['kind'];
  record: string;
}

const TERMS = table('search_terms', { tenant: integer(), hash: integer(), target: integer() }, [
  'hash',
  'tenant',
  'target',
]);
const ADD = insertNewInto(TERMS);
const DELETE = deleteFrom(TERMS, TERMS.key);

/**
 * Format 1 hashed each term whole and with its accents, and did not index a payment's id. Rows that the payment's state
 * no longer explains are left alone: an erasure follows a former document's row to the events that still hold it.
 */
export const reindexPayments: Step = {
  name: '2/search-terms',
  run: (context) =>
    inChunks<ResourceRow>(
      context,
      (last) =>
        context.connection.all(sql<ResourceRow>`SELECT tenant, key, id, test, kind, record FROM resources
          WHERE (tenant, id, test, kind) > (${last?.tenant ?? 0}, ${last?.id ?? ''}, ${Number(last?.test ?? 0)}, ${last?.kind ?? ''})
          ORDER BY tenant, id, test, kind LIMIT 200`),
      (resources) => {
        const rows = resources.flatMap(({ tenant, key, kind, record }) =>
          indexedTerms(searchTermsOf({ kind, state: JSON.parse(record).state })).map((term) => ({
            tenant,
            target: key,
            hash: termHash(term),
            oldHash: crc32(term),
          })),
        );
        const moved = rows.filter(({ hash, oldHash }) => hash !== oldHash);
        context.connection.write(
          DELETE,
          moved.map((row) => ({ ...row, hash: row.oldHash })),
        );
        context.connection.write(ADD, rows);
      },
    ),
};
