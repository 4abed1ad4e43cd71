CREATE TABLE staff_keys (
  hash text PRIMARY KEY,
  id text NOT NULL UNIQUE,
  name text NOT NULL,
  role text NOT NULL,
  last4 text NOT NULL,
  created_at bigint NOT NULL,
  expires_at bigint,
  last_used_at bigint,
  revoked_at bigint
);

-- A portal link from format 1 has no known maker, and lasts until it expires.
ALTER TABLE credentials ADD COLUMN made_by text;
ALTER TABLE credentials ADD COLUMN label text;

CREATE TABLE audit_entries (
  id text PRIMARY KEY,
  at bigint NOT NULL,
  key bigint NOT NULL,
  actor_kind text NOT NULL,
  actor_id text NOT NULL,
  actor_name text NOT NULL,
  on_behalf_of text,
  action text NOT NULL,
  tenant bigint,
  test smallint NOT NULL,
  target text,
  changes text NOT NULL
);
CREATE INDEX audit_by_time ON audit_entries (at, key, id);
CREATE INDEX audit_of_tenant ON audit_entries (tenant, at, key, id);
CREATE INDEX audit_by_action ON audit_entries (action, at, key, id);
