-- The answers to requests that had an Idempotency-Key.
CREATE TABLE saved_answers (
  name text PRIMARY KEY,
  request_hash text NOT NULL,
  share text NOT NULL,
  bytes bigint NOT NULL,
  created_at bigint NOT NULL,
  sealed text
);
CREATE INDEX saved_answers_by_age ON saved_answers (created_at);
CREATE INDEX saved_answers_by_share ON saved_answers (share, bytes);
