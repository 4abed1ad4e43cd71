CREATE TABLE replay_jobs (
  id text PRIMARY KEY,
  merchant bigint,
  only_tests smallint NOT NULL,
  tenant bigint,
  task text NOT NULL,
  status text NOT NULL,
  total bigint NOT NULL,
  replayed bigint NOT NULL,
  skipped bigint NOT NULL,
  scoped_key text UNIQUE,
  request_hash text NOT NULL,
  created_at bigint NOT NULL,
  finished_at bigint
);
CREATE INDEX replay_jobs_of_merchant ON replay_jobs (merchant, created_at);
CREATE INDEX replay_jobs_by_age ON replay_jobs (created_at);
CREATE INDEX replay_jobs_by_end ON replay_jobs (finished_at);

CREATE TABLE replay_batches (
  job text NOT NULL,
  position bigint NOT NULL,
  tenant bigint NOT NULL,
  keys text NOT NULL,
  PRIMARY KEY (job, position)
);
