-- An endpoint's options as JSON, with *** for each secret value. Null when it has none.
ALTER TABLE endpoints ADD COLUMN options text;

-- The span of the commit that made the event. Null unless traces are on.
ALTER TABLE events ADD COLUMN traceparent text;
