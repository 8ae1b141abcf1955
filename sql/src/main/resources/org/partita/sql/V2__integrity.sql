ALTER TABLE runs ADD charge json;
COMMENT ON COLUMN runs.charge IS 'What the run kept from others, and at what rate. Null for a run of release 0.1.0.';
ALTER TABLE runs ADD wait_charge json, ADD wait_seconds bigint;
COMMENT ON COLUMN runs.wait_charge IS 'What the run kept from others while it waited for other jobs. Null if it never did.';
COMMENT ON COLUMN runs.wait_seconds IS 'For how long it is charged that.';
ALTER TABLE runs ADD charged_seconds bigint, ADD wait_waived json;
COMMENT ON COLUMN runs.charged_seconds IS 'The running time that it pays for. Null for a run of release 0.1.0, which pays for its walltime.';
COMMENT ON COLUMN runs.wait_waived IS 'By budget, the part of wait_seconds that was not charged, since the balance was spent.';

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

ALTER TABLE runs ADD carried json;
COMMENT ON COLUMN runs.carried IS 'For each later budget period that pays for a part of the run, the seconds that belong to earlier ones.';

ALTER TABLE stretches ADD wait_start bigint NOT NULL DEFAULT 0, ADD stranded bigint NOT NULL DEFAULT 0,
    DROP CONSTRAINT stretches_pkey, ADD PRIMARY KEY (job_id, run, run_start, paused, node, wait_start);
COMMENT ON COLUMN stretches.wait_start IS 'For a wait for other jobs, when it began. 0 for time that the run ran, and -1 for what it computed while it waited.';
COMMENT ON COLUMN stretches.stranded IS 'The CPUs, beyond ncpus, whose share of the node''s memory the run took.';

CREATE OR REPLACE VIEW usage_history AS
SELECT job_name(job_id) AS job, run, username, groupname, project, account, queue, partition, scheduler, node, lender,
    to_timestamp(started) AS started_at, to_timestamp(ended) AS ended_at, ncpus, resources, charge_rate,
    stranded AS stranded_cpus, wait_start > 0 AS waiting, wait_start < 0 AS computed_in_wait
FROM stretches;
COMMENT ON VIEW usage_history IS 'What each run held on each node while it ran or waited for other jobs. ended_at is null while that goes on.';

CREATE TABLE stale_jobs (
    id         bigint PRIMARY KEY,
    record_md5 text NOT NULL
);
COMMENT ON TABLE stale_jobs IS 'Jobs of which the database refused every new record. While its record has this hash, such a job is loaded as set aside.';

ALTER TABLE job_inputs ADD workdir json;
COMMENT ON COLUMN job_inputs.workdir IS 'PBS_O_WORKDIR, as a string. Whoever may see the job may see this.';
-- By a pattern, since the operators of json fail on a record that holds an escaped NUL anywhere.
UPDATE job_inputs SET workdir = substring(record::text FROM '[{,]"PBS_O_WORKDIR":("(?:[^"\\]|\\.)*")')::json;

CREATE TABLE pending_mail (
    id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at     bigint NOT NULL,
    record json   NOT NULL
);
COMMENT ON TABLE pending_mail IS 'Mail about jobs and reservations, until it is sent or given up. It is private to its recipients, so grant this table to nobody.';

-- In a list of users, A@B admitted both A on the host B and the account A@B. It now means the first, so the second gets an entry
-- of its own, unless B is one of the cluster's hosts. Records are changed as text, since jsonb refuses some that json has taken.
DO $$
DECLARE
    known CONSTANT text[] := ARRAY(
        SELECT lower(name) FROM servers UNION SELECT lower(name) FROM hosts
        UNION SELECT lower(substring(record::text FROM '"hardware":\{"host":"([^"]*)"')) FROM nodes);
    lists CONSTANT text := '("(?:acl_users|acl_resv_users|Authorized_Users)":\s*\[)((?:"(?:[^"\\]|\\.)*"[,\s]*)+)\]';
    kind    text;
    stored  record;
    list    text[];
    changed text;
BEGIN
    FOREACH kind IN ARRAY ARRAY['servers', 'queues', 'nodes', 'schedulers', 'access_rules', 'reservations'] LOOP
        FOR stored IN EXECUTE format('SELECT ctid, record::text AS text FROM %I WHERE record::text ~ $1', kind) USING lists LOOP
            changed := stored.text;
            FOR list IN SELECT regexp_matches(stored.text, lists, 'g') LOOP
                changed := replace(changed, list[1] || list[2] || ']', list[1] || (
                    SELECT string_agg('"' || entry[1] || '"' || CASE
                        WHEN entry[1] ~ '^(?!-|\+?\*?@).+@[^@*]+$'
                            AND array_position(known, lower(substring(entry[1] FROM '[^@]*$'))) IS NULL
                        THEN ',"' || entry[1] || '@*"' ELSE '' END, ',' ORDER BY place)
                    FROM regexp_matches(list[2], '"((?:[^"\\]|\\.)*)"', 'g') WITH ORDINALITY AS entries (entry, place)) || ']');
            END LOOP;
            EXECUTE format('UPDATE %I SET record = $1::json WHERE ctid = $2', kind) USING changed, stored.ctid;
        END LOOP;
    END LOOP;
END $$;
