-- The answers to requests that had an Idempotency-Key.
CREATE TABLE saved_answers (
  name text PRIMARY KEY,
  request_hash text NOT NULL,
  sealed text,
  created_at bigint NOT NULL
);
CREATE INDEX saved_answers_by_age ON saved_answers (created_at);
