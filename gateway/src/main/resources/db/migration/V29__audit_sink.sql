-- The last event that the collector has confirmed. It has one row at most.
CREATE TABLE audit_sink_position (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    seq      bigint  NOT NULL
);
