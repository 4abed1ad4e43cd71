import type { ResourceKind } from '../../payments/facts.js';
import { flag, integer, nullable, tenantTable, text } from '../sql/table.js';

/** Each payment's state, with what has been announced of it. Kept for good, so that a repeat is always known. */
export const resources = tenantTable('resources', {
  id: text(),
  test: flag(),
  kind: text<ResourceKind>(),
  status: text(),
  /** Of a MED case. */
  chargeId: nullable(text()),
  /** When Arauto is to report it expired. */
  expiresAt: nullable(integer()),
  /** When it last changed, while it has personal fields. */
  personalAt: nullable(integer()),
  /** JSON: the rest. */
  record: text(),
});
