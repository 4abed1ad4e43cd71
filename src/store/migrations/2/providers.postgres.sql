ALTER TABLE providers ADD COLUMN kind text NOT NULL DEFAULT 'pix';
ALTER TABLE providers ADD COLUMN sealed text;
ALTER TABLE providers ADD COLUMN pix_keys text NOT NULL DEFAULT '[]';
ALTER TABLE providers ADD COLUMN old_token_hash text COLLATE "C";
ALTER TABLE providers ADD COLUMN old_token_until bigint;
ALTER TABLE providers ADD COLUMN last_callback_at bigint;
ALTER TABLE providers ADD COLUMN rejected_callbacks bigint NOT NULL DEFAULT 0;
ALTER TABLE providers ADD COLUMN alerted_rejections bigint NOT NULL DEFAULT 0;
ALTER TABLE providers ADD COLUMN rejected_alert_at bigint NOT NULL DEFAULT 0;
ALTER TABLE providers ADD COLUMN unread_alert_at bigint NOT NULL DEFAULT 0;
CREATE INDEX providers_by_old_token ON providers (old_token_hash) WHERE old_token_hash IS NOT NULL;
CREATE INDEX providers_to_alert ON providers (rejected_alert_at) WHERE rejected_callbacks > alerted_rejections;

CREATE TABLE callbacks (
  id text COLLATE "C" PRIMARY KEY,
  key bigint NOT NULL,
  provider text COLLATE "C" NOT NULL,
  status text NOT NULL,
  reason_code text,
  reason text,
  forwarded smallint NOT NULL,
  retry_at bigint,
  alert_at bigint,
  settled_at bigint,
  dismissed_by text,
  note text,
  erased smallint NOT NULL,
  body_encoding text NOT NULL,
  body text
);
CREATE UNIQUE INDEX callbacks_by_key ON callbacks (key);
CREATE INDEX callbacks_by_status ON callbacks (status, key);
CREATE INDEX callbacks_to_retry ON callbacks (retry_at) WHERE retry_at IS NOT NULL;
CREATE INDEX callbacks_to_alert ON callbacks (provider, alert_at) WHERE alert_at IS NOT NULL;
CREATE INDEX callbacks_settled ON callbacks (settled_at) WHERE settled_at IS NOT NULL;
