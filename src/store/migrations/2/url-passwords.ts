import type { RowRef } from '../../resources.js';
import { URL_PLACES } from '../../webhook-urls.js';
import { inChunks, type Step } from '../step.js';

/** Format 1 stored the password of a payment's `webhook_url` as it was given. */
export const encryptUrlPasswords: Step = {
  name: '2/url-passwords',
  async run(context) {
    const { connection, keyring } = context;
    for (const place of URL_PLACES) {
      await inChunks<RowRef & { matches: number }>(
        context,
        (last) => place.rowsAfter(connection, last),
        async (rows) => {
          await place.reseal(
            connection,
            keyring,
            rows.filter(({ matches }) => matches),
          );
        },
      );
    }
  },
};
