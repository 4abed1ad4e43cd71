-- A server of release 1.0.0 reads tenant_state before it publishes or sends anything, so one that is left running
-- fails from here on, and does nothing by its old rules.
ALTER TABLE tenant_state RENAME TO tenant_states;
ALTER TABLE setbacks RENAME TO failed_deliveries;
ALTER TABLE terms RENAME TO search_terms;

-- One row, which /readyz writes to learn whether a commit works.
CREATE TABLE health_checks (
  id bigint PRIMARY KEY,
  checked_at bigint NOT NULL
);
