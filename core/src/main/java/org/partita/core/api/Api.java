package org.partita.core.api;

import org.partita.core.cluster.Kind;

/** Names that the server and its clients agree on. */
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
    public static final String TRACE = REPORTS + "/jobs/swf";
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

    /** Follows the path of a scheduler. */
    public static final String SNAPSHOT = "/snapshot";

    /** Follows a hook's path. */
    public static final String PROGRAM = "/program";

    /** These follow a job's path. */
    public static final String EVENTS = "/events";

    public static final String WHY = "/why";

    public static final String FAILED_INDICES = "/failed-indices";

    public static final String TREE = "/tree";
    public static final String JOB_STREAMS = "/streams";

    /** These two follow a scheduler's path. */
    public static final String POLICY = "/policy";

    public static final String FAIRSHARE = "/fairshare";

    /** With the host credential, these three say whom an agent speaks for. Values are URL-encoded UTF-8. */
    public static final String USER_HEADER = "Partita-User";

    /** The caller's groups, primary first, separated by commas. */
    public static final String GROUPS_HEADER = "Partita-Groups";

    public static final String HOST_HEADER = "Partita-Host";
    /** With the host credential, the token of the job that the caller is inside. */
    public static final String JOB_HEADER = "Partita-Job";

    public static final String JOB_TOKEN_PREFIX = "partita_job_";

    /** These two tell a program where the server is, and who asks. Each job has them. */
    public static final String URL_VARIABLE = "PARTITA_URL";

    public static final String TOKEN_VARIABLE = "PARTITA_TOKEN";
    /** With an https address, the file that holds the certificate of the cluster's authority. */
    public static final String CA_VARIABLE = "PARTITA_CA";

    public static final String IDEMPOTENCY_HEADER = "Idempotency-Key";

    /** On a submission: do not take it, if the server has default_qsub_arguments, but answer with them. */
    public static final String DEFAULTS_HEADER = "Partita-Qsub-Defaults";

    /** The most job ids in one query string. */
    public static final int MOST_IDS_IN_QUERY = 200;

    private Api() {}

    public static String collection(Kind kind) {
        return ROOT + "/" + kind.plural().replace('_', '-');
    }
}
