package org.partita.core.error;

/** The maximum sizes of the inputs that Partita accepts. */
public enum InputLimit {
    SCRIPT_BYTES("script size in bytes", 16 << 20),
    DIRECTIVES("directives in a script", 1000),
    DIRECTIVE_LENGTH("characters in a script's directives", 1 << 20),
    OPTIONS("options of a command or a script", 10_000),
    ENVIRONMENT_BYTES("environment size in bytes", 2 << 20),
    VARIABLES("variables of a job", 10_000),
    REQUEST_BYTES("request size in bytes", 32 << 20),
    REQUEST_HEADERS("headers of a request", 100),
    REQUEST_JSON_TOKENS("names and values in a request", 500_000),
    VALUE_LENGTH("characters in an attribute's value", 1 << 20),
    KEY_BYTES("bytes in the name of a project, account, user or group", 512),
    USER_LARGE_JOB_BYTES("bytes of one user's large jobs and reservations", 64 << 20),
    FAIRSHARE_FILE_BYTES("size of a fairshare tree's file in bytes", 4 << 20),
    FORMULA_DEPTH("levels of nesting in a formula", 100),
    QMGR_LINE_LENGTH("characters in a qmgr directive", 4 << 20),
    MESSAGE_LENGTH("characters in a message to a job", 4096),
    BULK_JOBS("jobs in one request", 1000),
    EDITS("edits in one change", 1000),
    HOOKS("hooks", 100),
    TOKENS("tokens of a user", 1000),
    HOSTS("hosts", 200_000),
    INVITATIONS("open invitations", 100_000),
    HOOK_BYTES("size of a hook in bytes", 256 << 10),
    PATH_LENGTH("characters in a path", 4096),
    STAGING_ITEMS("items of stagein or stageout", 1000),
    TRACE_JOBS("jobs in a trace", 2_000_000),
    TRACE_LINE_LENGTH("characters in a line of a trace", 1 << 16),
    REPORT_ROWS("rows of a report", 100_000),
    REPORT_PERIODS("periods of a report", 4000),
    RESERVATIONS("reservations", 10_000),
    USER_RESERVATIONS("reservations of one user", 500),
    OCCURRENCES("occurrences of a standing reservation", 10_000),
    RESERVED_CHUNKS("chunks in all occurrences of a reservation", 200_000),
    ARRAY_SIZE("indices in an array", 1_000_000),
    ARRAY_RANGES("ranges in an array's list of indices", 10_000),
    ARRAY_INDEX("an array index", 200_000_000),
    TREE_DEPTH("levels of a job tree", 1000),
    AWAITED_JOBS("jobs that one wait names", 100_000),
    CHILDREN("unfinished children of a job", 100_000),
    NAMED_SUBJOBS("subjobs in the ranges of one request", 10_000),
    DEPENDENCIES("dependencies of a job", 10_000),
    RUNONE_JOBS("jobs in a runone set", 100),
    NODE_FILE_BYTES("size of a node file in bytes", 16 << 20),
    TASKS("tasks of one pbsdsh", 8192),
    NODE_STREAMS("tasks and readers of one job on one node", 1024),
    STREAM_WRITE_BYTES("bytes in one write to a stream", 64 << 10),
    CPUS("ncpus", Integer.MAX_VALUE),
    SELECT_CHUNKS("chunks in a select", 100_000),
    MPI_PROCESSES("mpiprocs in a job", 10_000_000);

    private final String description;
    private final int max;

    InputLimit(String description, int max) {
        this.description = description;
        this.max = max;
    }

    public int max() {
        return max;
    }

    public void check(long size) {
        if (size > max) {
            throw refusal();
        }
    }

    public Refusal refusal() {
        return ErrorCode.TOO_LARGE.about(description + " may be at most " + max);
    }
}
