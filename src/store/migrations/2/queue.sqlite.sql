-- Each lane gets four tracks: 0 for new live events, 1 for retries, 2 for replays and other bulk work, 3 for tests.
ALTER TABLE queue ADD COLUMN track bigint NOT NULL DEFAULT 0;
ALTER TABLE queue ADD COLUMN owed_ms bigint NOT NULL DEFAULT 0;
ALTER TABLE queue ADD COLUMN queued_at bigint NOT NULL DEFAULT 0;
DROP INDEX queue_by_lane;
UPDATE queue SET track = COALESCE((
  SELECT CASE WHEN d.test = 1 THEN 3 WHEN d.status = 'FAILED' THEN 1 WHEN d.logged > 0 THEN 2 END
  FROM deliveries d WHERE d.tenant = queue.tenant AND d.key = queue.delivery
), 0);
-- No lane is 0. The condition keeps the planner from using this index for a look-up by delivery.
CREATE INDEX queue_by_lane ON queue (tenant, lane, track, due_at, delivery) WHERE lane <> 0;

ALTER TABLE tenants ADD COLUMN deliveries_paused smallint NOT NULL DEFAULT 0;
ALTER TABLE tenants ADD COLUMN signs_urls smallint NOT NULL DEFAULT 0;
-- A tenant's own secret has been signing its webhook_url deliveries (negative lanes) if it has no live endpoint.
UPDATE tenants SET signs_urls = 1
WHERE key IN (SELECT tenant FROM counters WHERE lane < 0 UNION SELECT tenant FROM counter_changes WHERE lane < 0)
  AND key NOT IN (SELECT tenant FROM endpoints WHERE status = 'ACTIVE' AND mode <> 'test');

CREATE TABLE adoptions (
  tenant bigint NOT NULL,
  delivery bigint NOT NULL,
  lane bigint NOT NULL,
  return_at bigint NOT NULL,
  PRIMARY KEY (tenant, delivery)
) WITHOUT ROWID;
CREATE INDEX adoptions_of_lane ON adoptions (lane, return_at);
CREATE INDEX adoptions_to_return ON adoptions (return_at);

CREATE TABLE recent_sends (
  tenant bigint NOT NULL,
  lane bigint NOT NULL,
  delivery bigint NOT NULL,
  key bigint NOT NULL,
  counts_until bigint NOT NULL,
  PRIMARY KEY (tenant, lane, delivery, key)
) WITHOUT ROWID;
