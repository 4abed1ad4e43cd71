-- Searches ignore letter case. A Pix that paid a charge is found through that charge, so it needs no entry here.
CREATE INDEX pix_by_lower_id ON pix (lower(id), key) WHERE status IN ('unmatched', 'held', 'invalid');
CREATE INDEX pix_by_lower_alias ON pix (lower(alias), key) WHERE status IN ('unmatched', 'held', 'invalid');
CREATE INDEX pix_by_lower_txid ON pix (lower(txid), key) WHERE status IN ('unmatched', 'held', 'invalid');
