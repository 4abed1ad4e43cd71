-- What the operator's own dialect made an event's body from.
ALTER TABLE events ADD COLUMN source text;

-- Erased events that their dialect has failed to render again.
CREATE TABLE withheld_events (
  tenant bigint NOT NULL,
  key bigint NOT NULL,
  PRIMARY KEY (tenant, key)
);
