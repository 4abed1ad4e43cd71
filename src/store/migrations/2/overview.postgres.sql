-- How many of the attempts were of test events. Those from before this format cannot be told apart, and count as live.
ALTER TABLE counter_changes ADD COLUMN test_successes bigint NOT NULL DEFAULT 0;
ALTER TABLE counter_changes ADD COLUMN test_failures bigint NOT NULL DEFAULT 0;
ALTER TABLE counter_changes ADD COLUMN test_duration_ms bigint NOT NULL DEFAULT 0;
ALTER TABLE activity ADD COLUMN test_successes bigint NOT NULL DEFAULT 0;
ALTER TABLE activity ADD COLUMN test_failures bigint NOT NULL DEFAULT 0;
ALTER TABLE activity ADD COLUMN test_duration_ms bigint NOT NULL DEFAULT 0;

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
