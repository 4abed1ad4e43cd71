import { integer, table, text } from '../sql/table.js';

/** The ids of the keys that stored secrets may be sealed with. A server that lacks one of them does not start. */
export const encryptionKeys = table('encryption_keys', { id: text() }, ['id']);

/** One row, which a readiness check writes to learn whether a commit works. */
export const healthChecks = table('health_checks', { id: integer(), checkedAt: integer() }, ['id']);
