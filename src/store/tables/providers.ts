import { integer, nullable, table, text } from '../sql/table.js';

export const providers = table(
  'providers',
  { id: text(), name: text(), tokenHash: text(), createdAt: integer(), revokedAt: nullable(integer()) },
  ['id'],
);
