import { sql } from 'kysely';
import { isObject, type JsonObject, parseJson } from '../../../core/json.js';
import { indexedTerms, passedOnTerms } from '../../../payments/search-terms.js';
import { insertNewInto } from '../../sql/bulk.js';
import { integer, table } from '../../sql/table.js';
import { termHash } from '../../term-hash.js';
import { inChunks, type Step } from '../step.js';

interface EventRow {
  tenant: number;
  key: number;
  body: string;
}

const ADD_TERM = insertNewInto(
  table('search_terms', { tenant: integer(), hash: integer(), target: integer() }, ['hash', 'tenant', 'target']),
);

/** Format 1 indexed a passed-on event by its `data.id`, but not by its `external_id` or `charge_id`. */
export const indexPassedOnEvents: Step = {
  name: '2/formats-terms',
  async run(context) {
    const { connection } = context;
    let done = 0;
    for (const { key: tenant } of await connection.all(sql<{ key: number }>`SELECT key FROM tenants`)) {
      await inChunks<EventRow>(
        { progress: () => context.progress(done) },
        (last) =>
          connection.all(
            sql<EventRow>`SELECT tenant, key, body FROM events
              WHERE tenant = ${tenant} AND key > ${last?.key ?? 0} AND resource IS NULL ORDER BY key LIMIT 100`,
          ),
        (events) => {
          const rows = events.flatMap(({ key, body }) => {
            const { data } = parseJson(body) as JsonObject;
            const terms = isObject(data) ? indexedTerms(passedOnTerms(data)) : [];
            return terms.map((term) => ({ tenant, target: key, hash: termHash(term) }));
          });
          connection.write(ADD_TERM, rows);
          done += events.length;
        },
      );
    }
  },
};
