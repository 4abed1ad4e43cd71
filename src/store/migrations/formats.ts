import { indexPassedOnEvents } from './2/formats-terms.js';
import { upgradeCharges } from './2/ledger-charges.js';
import { upgradePix } from './2/ledger-pix.js';
import { reindexPayments } from './2/search-terms.js';
import { encryptUrlPasswords } from './2/url-passwords.js';
import { type Migration, sqlStep } from './step.js';

/** Forward only. A database's format is the number of migrations that it has had. A released one never changes. */
export const MIGRATIONS: Migration[] = [
  { oldestUsable: 1, steps: [sqlStep('1/schema')] },
  {
    oldestUsable: 2,
    steps: [
      // Renames tables, so it comes first.
      sqlStep('2/names'),
      sqlStep('2/overview'),
      sqlStep('2/saved-answers'),
      sqlStep('2/staff'),
      sqlStep('2/ledger'),
      upgradeCharges,
      upgradePix,
      sqlStep('2/formats'),
      indexPassedOnEvents,
      sqlStep('2/sending'),
      sqlStep('2/queue'),
      encryptUrlPasswords,
      sqlStep('2/providers'),
      sqlStep('2/replay-jobs'),
      sqlStep('2/search'),
      reindexPayments,
    ],
  },
];
