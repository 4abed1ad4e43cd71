import type { EndpointMode } from '../../core/vocabulary.js';
import { integer, nullable, tenantTable, text } from '../sql/table.js';

/** An endpoint's key is also the lane of its deliveries. */
export const endpoints = tenantTable('endpoints', {
  id: text(),
  /** Without its password. */
  url: text(),
  /** Its whole URL, its signing secrets and its secret options, encrypted. */
  sealed: text(),
  /** JSON: its options, with *** for each secret value. Null when it has none. */
  options: nullable(text()),
  /** A JSON list of names. */
  events: text(),
  status: text<'ACTIVE' | 'INACTIVE' | 'DELETED'>(),
  mode: text<EndpointMode>(),
  description: nullable(text()),
  /** The tenant's version when the URL last changed. */
  urlVersion: integer(),
  /** The tenant's version when this endpoint last asked to adopt the other endpoints' failing deliveries. */
  adoptVersion: integer(),
  /** Which endpoints it adopts from: all, or only those in test mode. */
  adoptsFrom: text<'all' | 'test'>(),
  /** JSON: how far the queued deliveries have followed the last changes. Null when all have. */
  settlement: nullable(text()),
  createdAt: integer(),
  updatedAt: integer(),
});
