package org.partita.core.api;

import org.partita.core.cluster.ObjectKind;

/** The REST paths, headers and environment variables that the server and its clients agree on. */
public final class Api {
    public static final String ROOT = "/api/v1";
    public static final String HEALTH = ROOT + "/health";
    public static final String ALERTS = ROOT + "/alerts";
    public static final String CHANGES = ROOT + "/changes";
    public static final String CHECK = ROOT + "/check";
    public static final String JOBS = ROOT + "/jobs";
    public static final String DRY_RUN = JOBS + "/dry-run";
    public static final String BULK = JOBS + "/bulk";
    public static final String EVENT_STREAM = ROOT + "/events";
    public static final String OPENAPI = ROOT + "/openapi.json";
    public static final String ESTIMATE = ROOT + "/estimate";
    public static final String REPORTS = ROOT + "/reports";
    public static final String SWF_TRACE = REPORTS + "/jobs/swf";
    public static final String RESERVATIONS = ROOT + "/reservations";
    public static final String PARTITION_ADVICE = ROOT + "/partition-advice";
    public static final String SHUTDOWN = ROOT + "/shutdown";
    public static final String STREAMS = ROOT + "/streams";
    public static final String WAITS = ROOT + "/waits";
    public static final String BALANCES = ROOT + "/balances";
    public static final String TOKENS = ROOT + "/tokens";
    public static final String OVERVIEW = ROOT + "/overview";
    public static final String SIGN_IN_LINKS = ROOT + "/sign-in-links";
    public static final String SESSIONS = ROOT + "/sessions";
    public static final String HOSTS = ROOT + "/hosts";
    public static final String OWN_HOST = ROOT + "/host";
    public static final String INVITATIONS = ROOT + "/invitations";
    public static final String MOM_LINK = ROOT + "/links/mom";
    public static final String SCHED_LINK = ROOT + "/links/sched";

    /** A suffix for a scheduler's path. */
    public static final String SNAPSHOT = "/snapshot";

    /** A suffix for a hook's path. */
    public static final String PROGRAM = "/program";

    /** This and the next four are suffixes for a job's path. */
    public static final String EVENTS = "/events";

    public static final String WHY = "/why";

    public static final String FAILED_INDICES = "/failed-indices";

    public static final String TREE = "/tree";
    public static final String JOB_STREAMS = "/streams";

    /** This and the next are suffixes for a scheduler's path. */
    public static final String POLICY = "/policy";

    public static final String FAIRSHARE = "/fairshare";

    /**
     * With the host credential, this header and the next two identify the user on whose behalf an agent calls. Values
     * are URL-encoded UTF-8.
     */
    public static final String USER_HEADER = "Partita-User";

    /** The caller's groups, primary first, separated by commas. */
    public static final String GROUPS_HEADER = "Partita-Groups";

    public static final String HOST_HEADER = "Partita-Host";
    /** With the host credential, this header carries the token of the job in which the caller runs. */
    public static final String JOB_HEADER = "Partita-Job";

    public static final String JOB_TOKEN_PREFIX = "partita_job_";

    /**
     * This variable and the next give a program the server's address and a token to authenticate with. Every job has
     * them.
     */
    public static final String URL_VARIABLE = "PARTITA_URL";

    public static final String TOKEN_VARIABLE = "PARTITA_TOKEN";
    /**
     * With an https address, this variable names the file that holds the certificate of the cluster's certificate
     * authority.
     */
    public static final String CA_VARIABLE = "PARTITA_CA";

    public static final String IDEMPOTENCY_HEADER = "Idempotency-Key";

    /**
     * On a submission, this header asks the server to refuse the job and return its default_qsub_arguments, if it has
     * any.
     */
    public static final String DEFAULTS_HEADER = "Partita-Qsub-Defaults";

    /** The maximum number of job ids in one query string. */
    public static final int MAX_IDS_IN_QUERY = 200;

    private Api() {}

    public static String collectionPath(ObjectKind kind) {
        return ROOT + "/" + kind.plural().replace('_', '-');
    }
}
