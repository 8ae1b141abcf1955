ALTER TABLE runs ADD charge json;
COMMENT ON COLUMN runs.charge IS 'What the run kept from others, and at what rate. Null for a run of release 0.1.0.';
ALTER TABLE runs ADD wait_charge json, ADD wait_seconds bigint;
COMMENT ON COLUMN runs.wait_charge IS 'What the run kept from others while it waited for other jobs. Null if it never did.';
COMMENT ON COLUMN runs.wait_seconds IS 'For how long it is charged that.';

CREATE TABLE reserved_time (
    reservation text    NOT NULL,
    username    text    NOT NULL,
    groupname   text    NOT NULL,
    project     text    NOT NULL,
    started     bigint  NOT NULL,
    ended       bigint  NOT NULL,
    -- -1 takes back time that a later row will count again, since the occurrence was altered while it ran.
    sign        integer NOT NULL CHECK (sign IN (-1, 1)),
    charge      json    NOT NULL
);
COMMENT ON TABLE reserved_time IS 'The time that reservations have had, from which a budget that changes is recounted.';
CREATE INDEX reserved_time_by_end ON reserved_time (ended);

CREATE TABLE blocked_clocks (
    id     text PRIMARY KEY,
    record json NOT NULL
);
COMMENT ON TABLE blocked_clocks IS 'How long each class of waiting jobs has been behind its owner''s limits, which is no eligible_time.';
