-- Format 1, as release 1.0.0 made it. A released migration never changes.
--
-- A table with a row key is kept in key order, so that inserts touch its last page. Every index ends with that key by
-- itself. A smallint is a flag, 0 or 1.

CREATE TABLE encryption_keys (
  id text PRIMARY KEY
);

CREATE TABLE tenants (
  key INTEGER PRIMARY KEY,
  id text NOT NULL UNIQUE,
  name text NOT NULL,
  brand text NOT NULL,
  status text NOT NULL,
  sealed text NOT NULL,
  created_at bigint NOT NULL
);

CREATE TABLE tenant_state (
  tenant bigint PRIMARY KEY,
  last_key bigint NOT NULL,
  version bigint NOT NULL,
  feed_floor bigint NOT NULL
) WITHOUT ROWID;

CREATE TABLE credentials (
  hash text PRIMARY KEY,
  id text NOT NULL,
  tenant bigint NOT NULL,
  kind text NOT NULL,
  can_manage smallint NOT NULL,
  last4 text NOT NULL,
  created_at bigint NOT NULL,
  expires_at bigint,
  revoked_at bigint
);
CREATE INDEX credentials_of_tenant ON credentials (tenant, kind);
CREATE INDEX credentials_expiring ON credentials (expires_at) WHERE expires_at IS NOT NULL;

CREATE TABLE endpoints (
  key INTEGER NOT NULL,
  tenant bigint NOT NULL,
  id text NOT NULL,
  url text NOT NULL,
  sealed text NOT NULL,
  events text NOT NULL,
  status text NOT NULL,
  mode text NOT NULL,
  description text,
  url_version bigint NOT NULL,
  adopt_version bigint NOT NULL,
  adopts_from text NOT NULL,
  settlement text,
  created_at bigint NOT NULL,
  updated_at bigint NOT NULL,
  PRIMARY KEY (key)
);
CREATE UNIQUE INDEX endpoints_by_id ON endpoints (tenant, id);
CREATE INDEX endpoints_settling ON endpoints (updated_at) WHERE settlement IS NOT NULL;

CREATE TABLE resources (
  key INTEGER NOT NULL,
  tenant bigint NOT NULL,
  id text NOT NULL,
  test smallint NOT NULL,
  kind text NOT NULL,
  status text NOT NULL,
  charge_id text,
  expires_at bigint,
  personal_at bigint,
  record text NOT NULL,
  PRIMARY KEY (key)
);
CREATE UNIQUE INDEX resources_by_id ON resources (tenant, id, test, kind);
CREATE INDEX resources_expiring ON resources (expires_at) WHERE expires_at IS NOT NULL;
CREATE INDEX resources_personal ON resources (personal_at) WHERE personal_at IS NOT NULL;
CREATE INDEX med_cases_of_charge ON resources (tenant, charge_id) WHERE charge_id IS NOT NULL;
CREATE INDEX med_cases ON resources (tenant, test) WHERE kind = 'med_case';

CREATE TABLE terms (
  tenant bigint NOT NULL,
  hash bigint NOT NULL,
  target bigint NOT NULL,
  PRIMARY KEY (hash, tenant, target)
) WITHOUT ROWID;
CREATE INDEX terms_of_target ON terms (target);

CREATE TABLE txids (
  txid text PRIMARY KEY,
  tenant bigint NOT NULL,
  charge_id text NOT NULL
) WITHOUT ROWID;

CREATE TABLE idempotency_keys (
  tenant bigint NOT NULL,
  test smallint NOT NULL,
  name text NOT NULL,
  hash text NOT NULL,
  events text NOT NULL,
  created_at bigint NOT NULL,
  PRIMARY KEY (tenant, name, test)
);
CREATE INDEX idempotency_keys_by_age ON idempotency_keys (created_at);

CREATE TABLE events (
  key INTEGER NOT NULL,
  tenant bigint NOT NULL,
  id text NOT NULL,
  id_hash bigint NOT NULL,
  resource bigint,
  test smallint NOT NULL,
  name text NOT NULL,
  unsent_reason text,
  body text NOT NULL,
  other_bodies text,
  PRIMARY KEY (key)
);
CREATE INDEX events_of_tenant ON events (tenant);
CREATE INDEX events_by_id ON events (id_hash);
CREATE INDEX test_events ON events (tenant) WHERE test = 1;

CREATE TABLE deliveries (
  key INTEGER NOT NULL,
  tenant bigint NOT NULL,
  id text NOT NULL,
  event bigint NOT NULL,
  name text NOT NULL,
  test smallint NOT NULL,
  lane bigint NOT NULL,
  url text,
  status text NOT NULL,
  attempts integer NOT NULL,
  logged integer NOT NULL,
  finished_at bigint,
  cancel_reason text,
  superseded_by text,
  PRIMARY KEY (key)
);
CREATE INDEX deliveries_of_tenant ON deliveries (tenant);
CREATE INDEX deliveries_of_event ON deliveries (event);
CREATE INDEX deliveries_of_lane ON deliveries (lane);
CREATE INDEX deliveries_by_name ON deliveries (tenant, name);

CREATE TABLE setbacks (
  tenant bigint NOT NULL,
  status text NOT NULL,
  delivery bigint NOT NULL,
  lane bigint NOT NULL,
  PRIMARY KEY (tenant, status, delivery)
) WITHOUT ROWID;

CREATE TABLE queue (
  tenant bigint NOT NULL,
  delivery bigint NOT NULL,
  lane bigint NOT NULL,
  due_at bigint NOT NULL,
  lease bigint,
  version bigint NOT NULL,
  PRIMARY KEY (tenant, delivery)
) WITHOUT ROWID;
-- No lane is 0. The condition keeps the planner from using this index for a look-up by delivery.
CREATE INDEX queue_by_lane ON queue (tenant, lane, due_at, delivery) WHERE lane <> 0;

CREATE TABLE attempts (
  tenant bigint NOT NULL,
  delivery bigint NOT NULL,
  position integer NOT NULL,
  attempt integer NOT NULL,
  status_code integer,
  error_code text,
  error text,
  duration_ms integer NOT NULL,
  created_at bigint NOT NULL,
  url text NOT NULL,
  request_headers text NOT NULL,
  response_body text,
  PRIMARY KEY (delivery, tenant, position)
);

CREATE TABLE counter_changes (
  tenant bigint NOT NULL,
  lane bigint NOT NULL,
  hour bigint NOT NULL,
  writer bigint NOT NULL,
  pending bigint NOT NULL,
  processing bigint NOT NULL,
  delivered bigint NOT NULL,
  failed bigint NOT NULL,
  cancelled bigint NOT NULL,
  successes bigint NOT NULL,
  failures bigint NOT NULL,
  duration_ms bigint NOT NULL,
  exhausted bigint NOT NULL,
  PRIMARY KEY (tenant, lane, hour, writer)
) WITHOUT ROWID;

CREATE TABLE counters (
  tenant bigint NOT NULL,
  lane bigint NOT NULL,
  pending bigint NOT NULL,
  processing bigint NOT NULL,
  delivered bigint NOT NULL,
  failed bigint NOT NULL,
  cancelled bigint NOT NULL,
  PRIMARY KEY (tenant, lane)
) WITHOUT ROWID;

CREATE TABLE activity (
  tenant bigint NOT NULL,
  hour bigint NOT NULL,
  lane bigint NOT NULL,
  successes bigint NOT NULL,
  failures bigint NOT NULL,
  duration_ms bigint NOT NULL,
  PRIMARY KEY (tenant, hour, lane)
) WITHOUT ROWID;

CREATE TABLE lane_health (
  tenant bigint NOT NULL,
  lane bigint NOT NULL,
  failures bigint NOT NULL,
  failing_since bigint,
  alerted smallint NOT NULL,
  exhausted bigint NOT NULL,
  exhausted_alert_at bigint NOT NULL,
  PRIMARY KEY (tenant, lane)
) WITHOUT ROWID;
CREATE INDEX lanes_with_exhausted ON lane_health (exhausted_alert_at) WHERE exhausted > 0;

CREATE TABLE providers (
  id text PRIMARY KEY,
  name text NOT NULL,
  token_hash text NOT NULL UNIQUE,
  created_at bigint NOT NULL,
  revoked_at bigint
);

CREATE TABLE pix (
  id text PRIMARY KEY,
  key bigint NOT NULL,
  provider text NOT NULL,
  txid text,
  amount bigint,
  refunds text NOT NULL,
  payer_document text,
  raw text,
  personal_at bigint,
  status text NOT NULL,
  reason text,
  tenant bigint,
  charge_id text,
  revision bigint NOT NULL,
  check_at bigint,
  alerted_status text
);
CREATE INDEX pix_by_txid ON pix (txid, key);
CREATE INDEX pix_of_provider ON pix (provider, key);
CREATE INDEX pix_by_status ON pix (provider, status, key);
CREATE INDEX pix_to_check ON pix (check_at) WHERE check_at IS NOT NULL;
CREATE INDEX pix_personal ON pix (personal_at) WHERE personal_at IS NOT NULL;
CREATE INDEX pix_of_payer ON pix (payer_document) WHERE payer_document IS NOT NULL;
