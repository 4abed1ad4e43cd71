-- Live and test deliveries are counted in rows of their own. Earlier attempts cannot be told apart, and count as live.
-- SQLite cannot change a primary key, so each table is made anew.
ALTER TABLE counter_changes RENAME TO old_counter_changes;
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
  test smallint NOT NULL DEFAULT 0,
  PRIMARY KEY (tenant, lane, test, hour, writer)
) WITHOUT ROWID;
INSERT INTO counter_changes SELECT *, 0 FROM old_counter_changes;
DROP TABLE old_counter_changes;

ALTER TABLE counters RENAME TO old_counters;
CREATE TABLE counters (
  tenant bigint NOT NULL,
  lane bigint NOT NULL,
  pending bigint NOT NULL,
  processing bigint NOT NULL,
  delivered bigint NOT NULL,
  failed bigint NOT NULL,
  cancelled bigint NOT NULL,
  test smallint NOT NULL DEFAULT 0,
  PRIMARY KEY (tenant, lane, test)
) WITHOUT ROWID;
INSERT INTO counters SELECT *, 0 FROM old_counters;
DROP TABLE old_counters;

ALTER TABLE activity RENAME TO old_activity;
CREATE TABLE activity (
  tenant bigint NOT NULL,
  hour bigint NOT NULL,
  lane bigint NOT NULL,
  successes bigint NOT NULL,
  failures bigint NOT NULL,
  duration_ms bigint NOT NULL,
  test smallint NOT NULL DEFAULT 0,
  PRIMARY KEY (tenant, hour, lane, test)
) WITHOUT ROWID;
INSERT INTO activity SELECT *, 0 FROM old_activity;
DROP TABLE old_activity;

-- The retained test deliveries move from their lane's live row to its test row.
INSERT INTO counters (tenant, lane, test, pending, processing, delivered, failed, cancelled)
SELECT d.tenant, d.lane, 1,
  COUNT(*) FILTER (WHERE q.lease IS NULL AND d.status = 'PENDING'),
  COUNT(q.lease),
  COUNT(*) FILTER (WHERE q.lease IS NULL AND d.status = 'DELIVERED'),
  COUNT(*) FILTER (WHERE q.lease IS NULL AND d.status = 'FAILED'),
  COUNT(*) FILTER (WHERE q.lease IS NULL AND d.status = 'CANCELLED')
FROM deliveries d LEFT JOIN queue q ON q.tenant = d.tenant AND q.delivery = d.key
WHERE d.test = 1 GROUP BY d.tenant, d.lane;
-- A lane whose changes have not been folded yet has no live row. It gets a negative one, which those changes make up for.
INSERT INTO counters (tenant, lane, test, pending, processing, delivered, failed, cancelled)
SELECT tenant, lane, 0, -pending, -processing, -delivered, -failed, -cancelled FROM counters WHERE test = 1
ON CONFLICT (tenant, lane, test) DO UPDATE SET
  pending = counters.pending + excluded.pending,
  processing = counters.processing + excluded.processing,
  delivered = counters.delivered + excluded.delivered,
  failed = counters.failed + excluded.failed,
  cancelled = counters.cancelled + excluded.cancelled;

ALTER TABLE lane_health ADD COLUMN url_version bigint NOT NULL DEFAULT 0;
ALTER TABLE lane_health ADD COLUMN last_failure_at bigint NOT NULL DEFAULT 0;
UPDATE lane_health SET
  url_version = COALESCE(
    (SELECT e.url_version FROM endpoints e WHERE e.tenant = lane_health.tenant AND e.key = lane_health.lane), 0),
  last_failure_at = COALESCE(
    (SELECT (MAX(a.hour) + 1) * 3600000 FROM activity a WHERE a.tenant = lane_health.tenant AND a.lane = lane_health.lane),
    failing_since)
WHERE failing_since IS NOT NULL;
CREATE INDEX failing_lanes ON lane_health (failures) WHERE failing_since IS NOT NULL;
