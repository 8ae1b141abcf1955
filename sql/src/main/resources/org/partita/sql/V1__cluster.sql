-- Current state in ordinary tables, and an append-only record of how it came about.
-- "record" columns are json, not jsonb, because the order of a chunk's resources and of a job's variables is kept.

CREATE TABLE lease (
    single      boolean PRIMARY KEY DEFAULT true CHECK (single),
    epoch       bigint      NOT NULL UNIQUE, -- A key, so that FOR KEY SHARE holds off its change and no other.
    holder      text        NOT NULL,
    expires_at  timestamptz NOT NULL,
    revision    bigint      NOT NULL,
    next_job_id bigint      NOT NULL
) WITH (fillfactor = 10);
COMMENT ON TABLE lease IS 'The active server and its counters. Every commit checks the epoch and renews the lease.';
INSERT INTO lease (epoch, holder, expires_at, revision, next_job_id) VALUES (0, '', '-infinity', 0, 0);

CREATE TABLE restores (
    -- The last before the restore. No reader of events can go on from an earlier one.
    revision    bigint PRIMARY KEY,
    restored_at timestamptz NOT NULL DEFAULT now(),
    taken_at    timestamptz NOT NULL,
    holds_jobs  boolean     NOT NULL,
    settled     boolean     NOT NULL DEFAULT false
);
COMMENT ON TABLE restores IS 'Each time that the cluster was put back to a backup. The first server after it settles the jobs.';

CREATE TABLE servers (
    name             text PRIMARY KEY,
    created_revision bigint NOT NULL,
    record           json   NOT NULL
);
CREATE TABLE resources (LIKE servers INCLUDING ALL);
CREATE TABLE partitions (LIKE servers INCLUDING ALL);
CREATE TABLE schedulers (LIKE servers INCLUDING ALL);
CREATE TABLE queues (LIKE servers INCLUDING ALL);
CREATE TABLE nodes (LIKE servers INCLUDING ALL);
CREATE TABLE access_rules (LIKE servers INCLUDING ALL);
CREATE TABLE budgets (LIKE servers INCLUDING ALL);
CREATE TABLE hooks (LIKE servers INCLUDING ALL);

CREATE TABLE node_spans (
    node       text        NOT NULL,
    started_at timestamptz NOT NULL,
    ended_at   timestamptz,
    partition  text        NOT NULL,
    state      text        NOT NULL CHECK (state IN ('up', 'asleep', 'offline', 'down')),
    ncpus      bigint      NOT NULL,
    ngpus      bigint      NOT NULL,
    mem_bytes  bigint      NOT NULL
);
COMMENT ON TABLE node_spans IS 'Each stretch of time in which a node stayed the same. Read it through node_history.';
CREATE INDEX node_spans_open ON node_spans (node) WHERE ended_at IS NULL;
CREATE INDEX node_spans_by_end ON node_spans (ended_at);

CREATE VIEW node_history AS
SELECT node, started_at, ended_at, partition, state, ncpus, ngpus, mem_bytes
FROM node_spans
WHERE ended_at IS DISTINCT FROM started_at;
COMMENT ON VIEW node_history IS 'What was installed, in which partition and state, from started_at until just before ended_at, which is null for the present.';

CREATE TABLE terms (
    started bigint PRIMARY KEY,
    ended   bigint NOT NULL
);
COMMENT ON TABLE terms IS 'When a server ran, in seconds since 1970. It moves the end of its term once a minute.';

CREATE VIEW server_outages AS
SELECT to_timestamp(since) AS started_at, to_timestamp(started) AS ended_at
FROM (SELECT started, max(ended) OVER (ORDER BY started ROWS UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS since FROM terms) term
WHERE since < started;
COMMENT ON VIEW server_outages IS 'The times when no server ran. Each may begin up to a minute early.';

CREATE TABLE held_time (
    quarter     bigint NOT NULL,
    partition   text   NOT NULL,
    cause       text   NOT NULL CHECK (cause IN ('held', 'reserved')),
    holder      text   NOT NULL,
    username    text   NOT NULL,
    groupname   text   NOT NULL,
    project     text   NOT NULL,
    started     bigint NOT NULL,
    ended       bigint NOT NULL,
    cpu_seconds bigint NOT NULL,
    PRIMARY KEY (quarter, partition, cause, holder, username, groupname, project)
);

CREATE VIEW held_history AS
SELECT to_timestamp(started) AS started_at, to_timestamp(ended) AS ended_at, partition, cause, holder, username, groupname,
    project, cpu_seconds
FROM held_time;
COMMENT ON VIEW held_history IS 'CPU time kept idle for a top job or a reservation, summed for each quarter of an hour.';

CREATE TABLE jobs (
    id           bigint PRIMARY KEY,
    state        text        NOT NULL,
    name         text        NOT NULL,
    owner        text        NOT NULL,
    queue        text        NOT NULL,
    submitted_at timestamptz NOT NULL,
    finished_at  timestamptz,
    exit_status  integer,
    record       json        NOT NULL,
    parent_id    bigint,
    -- The job at the top of its tree or its array, unless that is itself.
    root_id      bigint,
    -- A subjob's id is 2^62 + array_id * 2^28 + array_index.
    array_id     bigint GENERATED ALWAYS AS (CASE WHEN id >> 62 = 1 THEN (id >> 28) & 17179869183 END) STORED,
    array_index  integer GENERATED ALWAYS AS (CASE WHEN id >> 62 = 1 THEN id & 268435455 END) STORED
);
COMMENT ON TABLE jobs IS 'Live jobs, and finished ones for as long as job_history_duration says.';
CREATE INDEX jobs_live ON jobs (id) WHERE finished_at IS NULL;
CREATE INDEX jobs_by_parent ON jobs (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX jobs_by_finish ON jobs (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX jobs_finished_by_owner ON jobs (owner, id) WHERE finished_at IS NOT NULL;
-- For estimates: jobs that succeeded or were killed at a limit, by their names less digits.
CREATE INDEX jobs_alike ON jobs (owner, translate(name, '0123456789', ''), finished_at) WHERE exit_status IN (0, -27, -28, -29);

CREATE TABLE job_inputs (
    job_id          bigint PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    idempotency_key text UNIQUE,
    script          bytea NOT NULL,
    record          json  NOT NULL
);
COMMENT ON TABLE job_inputs IS 'Scripts and environments. They are private to each job''s owner.';

CREATE TABLE reservations (
    id        bigint PRIMARY KEY,
    queue     text        NOT NULL,
    owner     text        NOT NULL,
    phase     text        NOT NULL,
    partition text        NOT NULL,
    starts_at timestamptz NOT NULL,
    ends_at   timestamptz NOT NULL,
    record    json        NOT NULL
);
COMMENT ON TABLE reservations IS 'Those that are not over. The times are those of the present or next occurrence.';

CREATE TABLE events (
    revision bigint PRIMARY KEY,
    at       timestamptz NOT NULL,
    kind     text        NOT NULL,
    name     text        NOT NULL,
    action   text        NOT NULL,
    actor    text        NOT NULL,
    detail   json
);
COMMENT ON TABLE events IS 'One row for each change, written in the same transaction and kept as long as event_history_duration says.';
CREATE INDEX events_by_number ON events (name, revision) WHERE kind IN ('job', 'reservation');

CREATE TABLE config_changes (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at        timestamptz NOT NULL,
    actor     text        NOT NULL,
    action    text        NOT NULL,
    kind      text        NOT NULL,
    name      text        NOT NULL,
    -- NULL where the object itself was created or deleted.
    attribute text,
    old_value text,
    new_value text
);
COMMENT ON TABLE config_changes IS 'One row for each attribute that was changed, with secrets masked. Never purged.';

CREATE TABLE tokens (
    sha256     text PRIMARY KEY,
    position   bigint GENERATED ALWAYS AS IDENTITY,
    name       text,
    username   text        NOT NULL,
    groups     text[]      NOT NULL,
    host       text        NOT NULL,
    read_only  boolean     NOT NULL,
    created_at timestamptz NOT NULL,
    expires_at timestamptz,
    made_by    text REFERENCES tokens ON DELETE CASCADE
);
COMMENT ON TABLE tokens IS 'The server reads these when it starts, so a row that is deleted by hand revokes nothing until then.';
CREATE INDEX tokens_by_maker ON tokens (made_by);

CREATE TABLE hosts (
    name       text        NOT NULL,
    sha256     text        NOT NULL,
    is_server  boolean     NOT NULL,
    joined_at  timestamptz NOT NULL,
    revoked_at timestamptz
);
COMMENT ON TABLE hosts IS 'Each host that has joined, with the hash of its credential.';
CREATE UNIQUE INDEX hosts_by_name ON hosts (lower(name));

CREATE TABLE invitations (
    sha256     text PRIMARY KEY,
    name       text,
    expires_at timestamptz NOT NULL
);
COMMENT ON TABLE invitations IS 'The hashes of the tokens with which hosts can join.';

CREATE TABLE secrets (
    name  text PRIMARY KEY,
    value text NOT NULL
);
COMMENT ON TABLE secrets IS 'The keys that servers share. Whoever reads them can act as the server, so grant this table to nobody.';

-- Times in runs and stretches are seconds since 1970, with which reports count fastest. People read the views.
CREATE TABLE runs (
    job_id             bigint  NOT NULL,
    parent_id          bigint,
    submitted          bigint  NOT NULL,
    eligible           bigint  NOT NULL,
    started            bigint  NOT NULL,
    ended              bigint  NOT NULL,
    waited             bigint  NOT NULL,
    walltime           bigint  NOT NULL,
    walltime_requested bigint,
    ncpus              bigint  NOT NULL,
    cpu_millis         bigint  NOT NULL,
    mem                bigint  NOT NULL,
    vmem               bigint  NOT NULL,
    mem_requested      bigint,
    run                integer NOT NULL,
    exit_status        integer,
    ending             text    NOT NULL,
    username           text    NOT NULL,
    groupname          text    NOT NULL,
    project            text    NOT NULL,
    account            text,
    queue              text    NOT NULL,
    partition          text    NOT NULL,
    scheduler          text    NOT NULL,
    name               text    NOT NULL,
    comment            text,
    exec_vnode         text    NOT NULL,
    requested          jsonb   NOT NULL
);
COMMENT ON TABLE runs IS 'One row for each run, written in the commit that ends it and kept as long as accounting_duration says.';
CREATE INDEX runs_by_end ON runs (ended);
CREATE INDEX runs_by_submission ON runs (submitted, job_id);

CREATE TABLE stretches (
    job_id      bigint           NOT NULL,
    run_start   bigint           NOT NULL,
    -- The length of the run's suspensions before this stretch.
    paused      bigint           NOT NULL,
    started     bigint           NOT NULL,
    ended       bigint,
    ncpus       bigint           NOT NULL,
    charge_rate double precision NOT NULL,
    run         integer          NOT NULL,
    lender      text,
    username    text             NOT NULL,
    groupname   text             NOT NULL,
    project     text             NOT NULL,
    account     text,
    queue       text             NOT NULL,
    partition   text             NOT NULL,
    scheduler   text             NOT NULL,
    node        text             NOT NULL,
    resources   jsonb            NOT NULL,
    PRIMARY KEY (job_id, run, run_start, paused, node)
);
COMMENT ON TABLE stretches IS 'A run''s time on one node between suspensions. One that is still going has no end.';
CREATE INDEX stretches_by_end ON stretches (ended);

CREATE FUNCTION job_name(id bigint) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN id >> 62 = 1 THEN ((id >> 28) & 17179869183)::text || '[' || (id & 268435455)::text || ']' ELSE id::text END;
COMMENT ON FUNCTION job_name IS 'A job''s id as people write it, without the server: 12, or 12[3] for a subjob.';

CREATE VIEW run_history AS
SELECT job_name(job_id) AS job, run, job_name(parent_id) AS parent, name, username, groupname, project, account, queue,
    partition, scheduler, to_timestamp(submitted) AS submitted_at, to_timestamp(eligible) AS eligible_at,
    to_timestamp(started) AS started_at, to_timestamp(ended) AS ended_at, waited AS waited_seconds,
    walltime AS walltime_seconds, ended - started - walltime AS suspended_seconds, ncpus,
    cpu_millis / 1000.0 AS cpu_seconds, mem AS mem_bytes, vmem AS vmem_bytes, requested, exec_vnode, ending, exit_status,
    comment
FROM runs;
COMMENT ON VIEW run_history IS 'Every run that has ended.';

CREATE VIEW usage_history AS
SELECT job_name(job_id) AS job, run, username, groupname, project, account, queue, partition, scheduler, node, lender,
    to_timestamp(started) AS started_at, to_timestamp(ended) AS ended_at, ncpus, resources, charge_rate
FROM stretches;
COMMENT ON VIEW usage_history IS 'What each run held on each node between its suspensions. ended_at is null while it goes on.';

CREATE TABLE pending_lines (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at       bigint NOT NULL,
    lines    text   NOT NULL,
    -- Where they go in their file, once a write that begins with them may have started.
    position bigint
);
COMMENT ON TABLE pending_lines IS 'Lines of the accounting log, until they are safely in its files.';
-- They are kept for a second or so, which is not worth compressing them.
ALTER TABLE pending_lines ALTER lines SET STORAGE EXTERNAL;

CREATE TABLE fairshare_accounts (
    scheduler text             NOT NULL,
    entity    text             NOT NULL,
    amount    double precision NOT NULL,
    as_of     timestamptz      NOT NULL,
    PRIMARY KEY (scheduler, entity)
);
COMMENT ON TABLE fairshare_accounts IS 'Usage at as_of, before later decays and without the jobs that are still running.';

CREATE TABLE budget_spending (
    budget text             NOT NULL,
    holder text             NOT NULL,
    since  timestamptz      NOT NULL,
    amount double precision NOT NULL,
    PRIMARY KEY (budget, holder)
);
COMMENT ON TABLE budget_spending IS 'What was charged in the period that began at since, without the jobs that are still running.';

CREATE TABLE recent_runs (
    username text PRIMARY KEY,
    record   json NOT NULL
);
COMMENT ON TABLE recent_runs IS 'Each user''s last few run times, from which policy=responsive guesses the next.';
