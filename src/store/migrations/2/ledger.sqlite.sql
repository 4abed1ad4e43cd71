-- A server of release 1.0.0 inserts `refunds` and `revision`, so one that is left running can store no callback.
ALTER TABLE pix RENAME COLUMN refunds TO record;
ALTER TABLE pix DROP COLUMN revision;
ALTER TABLE pix RENAME COLUMN alerted_status TO alerted;
ALTER TABLE pix ADD COLUMN alias text;
ALTER TABLE pix ADD COLUMN revoked smallint NOT NULL DEFAULT 0;
ALTER TABLE pix ADD COLUMN paid_at bigint NOT NULL DEFAULT 0;
ALTER TABLE pix ADD COLUMN payer_name text;
ALTER TABLE pix ADD COLUMN message text;
ALTER TABLE pix ADD COLUMN open smallint NOT NULL DEFAULT 0;
ALTER TABLE pix ADD COLUMN returned bigint NOT NULL DEFAULT 0;

-- The desk pages by a key or a time, and then by id. The next step walks the table in the order of the first index.
DROP INDEX pix_by_status;
DROP INDEX pix_of_provider;
CREATE INDEX pix_by_key ON pix (key, id);
CREATE INDEX pix_by_time ON pix (paid_at, id);
CREATE INDEX pix_by_status ON pix (status, key, id);
CREATE INDEX pix_of_provider ON pix (provider, key, id);
CREATE INDEX pix_open ON pix (key, id) WHERE open = 1;
CREATE INDEX pix_of_tenant ON pix (tenant, key, id) WHERE tenant IS NOT NULL;
CREATE INDEX pix_of_charge ON pix (tenant, charge_id, key) WHERE tenant IS NOT NULL;
CREATE INDEX pix_by_alias ON pix (alias) WHERE alias IS NOT NULL;
DROP INDEX pix_to_check;
CREATE INDEX pix_to_check ON pix (check_at, key) WHERE check_at IS NOT NULL;

-- The next step fills it from each charge's state, which lists its txids too.
DROP TABLE txids;
-- Names come in no order. With a rowid only their narrow index is written at random, and the records are appended.
CREATE TABLE links (
  name text PRIMARY KEY,
  record text NOT NULL
);

CREATE TABLE operator_outbox (
  key bigint NOT NULL,
  id text NOT NULL,
  type text NOT NULL,
  data text NOT NULL,
  PRIMARY KEY (key, id)
);
