package org.partita.core.error;

import java.util.Arrays;
import java.util.Optional;

/** Each way to refuse a request: its PBS number, its HTTP status and the line that PBS prints for it. */
public enum ErrorCode {
    UNKNOWN_JOB(15001, 404, "Unknown Job Id"),
    UNKNOWN_ATTRIBUTE(15002, 400, "Undefined attribute "),
    READ_ONLY_ATTRIBUTE(15003, 403, "Cannot set attribute, read only or insufficient permission "),
    INVALID_REQUEST(15004, 400, "Invalid request"),
    UNAUTHORIZED(15007, 403, "Unauthorized Request "),
    BAD_HOST(15008, 400, "Access from host not allowed, or unknown host"),
    UNAVAILABLE(15010, 503, "System error"),
    INTERNAL(15011, 500, "PBS server internal error"),
    UNKNOWN_SIGNAL(15013, 400, "Unknown/illegal signal name"),
    BAD_VALUE(15014, 400, "Illegal attribute or resource value"),
    JOB_RUNNING(15015, 409, "Cannot modify attribute while job running "),
    BAD_STATE(15016, 409, "Request invalid for state of job"),
    UNKNOWN_QUEUE(15018, 404, "Unknown queue"),
    BAD_CREDENTIAL(15019, 401, "Invalid credential"),
    QUEUE_DISABLED(15021, 409, "Queue is not enabled"),
    QUEUE_ACCESS(15022, 403, "Access to queue is denied"),
    BAD_USER(15023, 403, "Bad UID for job execution"),
    QUEUE_EXISTS(15025, 409, "Queue already exists"),
    QUEUE_TYPE_CONFLICT(15026, 409, "Warning: type of queue incompatible with attribute"),
    OBJECT_BUSY(15027, 409, "Cannot delete busy object"),
    QUEUE_NAME_TOO_LONG(15028, 400, "Queue name too long"),
    QUEUE_INCOMPLETE(15030, 409, "Cannot enable queue, incomplete definition"),
    UNKNOWN_RESOURCE(15035, 400, "Unknown resource"),
    RESOURCE_LIMIT(15036, 400, "Job violates queue and/or server resource limits"),
    NO_DEFAULT_QUEUE(15037, 409, "No default queue specified"),
    NOT_RERUNNABLE(15038, 409, "job is not rerunnable"),
    ROUTE_REJECTED(15039, 409, "Job rejected by all possible destinations"),
    NO_MOM(15041, 409, "Server could not connect to MOM"),
    NO_ROOM(15044, 409, "Resource temporarily unavailable"),
    BAD_GROUP(15045, 403, "Bad GID for job execution"),
    SHUTTING_DOWN(15050, 503, "Request not allowed: Server shutting down"),
    DUPLICATE(15055, 409, "Duplicate entry in list "),
    UNKNOWN_NODE(15062, 404, "Unknown node "),
    NODE_EXISTS(15066, 409, "Node name already exists"),
    BAD_NODE_STATE(15067, 400, "Illegal value for node state"),
    UNKNOWN_RESERVATION(15084, 404, "Unknown Reservation Id"),
    BAD_TIME(15086, 400, "Bad time specification(s)"),
    ARRAY_TOO_LARGE(15107, 400, "Array job exceeds server or queue size limit"),
    INVALID_IN_SELECT(15108, 400, "Resource invalid in \"select\" specification:"),
    HOST_RESOURCE_WITH_SELECT(15109, 400, "\"-lresource=\" cannot be used with \"select\" or \"place\", resource is:"),
    NODES_WITH_SELECT(15110, 400, "Cannot be used with select or place:"),
    PLACE_WITHOUT_SELECT(15111, 400, "Cannot have \"place\" without \"select\""),
    DUPLICATE_IN_CHUNK(15116, 400, "duplicated resource within a section of a select specification, resource is:"),
    WEEKLY_TOO_LONG(15128, 400, "WEEKLY recurrence duration cannot exceed 1 week"),
    DAILY_TOO_LONG(15129, 400, "DAILY recurrence duration cannot exceed 24 hours"),
    HOURLY_TOO_LONG(15130, 400, "HOURLY recurrence duration cannot exceed 1 hour"),
    BAD_RULE(15134, 400, "Undefined iCalendar syntax. A valid COUNT or UNTIL is required"),
    BAD_TIME_ZONE(15135, 400, "Unrecognized PBS_TZID environment variable"),
    JOB_FINISHED(15139, 409, "Job has finished"),
    JOB_LIMIT(15142, 409, "Maximum number of jobs already in complex"),
    RESOURCE_SUM_LIMIT(15143, 409, "would exceed limit on resource"),
    SUBJOB_FINISHED(15159, 409, "Request invalid for finished array subjob"),
    RESOURCE_BUSY(15174, 409, "Resource busy on job"),
    SELECT_NOT_SUBSET(15183, 400, "New select must be made up of a subset of the original chunks"),
    SCHED_EXISTS(15211, 409, "Scheduler already exists"),
    SCHED_NAME_TOO_LONG(15212, 400, "Scheduler name is too long"),
    UNKNOWN_SCHED(15213, 404, "Unknown Scheduler"),
    SCHED_NOT_DELETABLE(15214, 409, "Can not delete Scheduler"),
    SCHED_PRIV_TAKEN(15215, 409, "Another scheduler also has same value for its sched_priv directory"),
    SCHED_LOG_TAKEN(15216, 409, "Another scheduler also has same value for its sched_log directory"),
    PARTITION_ON_ROUTE_QUEUE(15217, 409, "Cannot assign a partition to route queue"),
    ROUTE_QUEUE_IN_PARTITION(15218, 409, "Route queues are incompatible with the partition attribute"),
    QUEUE_NOT_IN_PARTITION(15219, 409, "Queue is not part of partition for node"),
    PARTITION_NOT_IN_QUEUE(15220, 409, "Partition is not part of queue for node"),
    INVALID_QUEUE_PARTITION(15221, 409, "Invalid partition in queue"),
    DEFAULT_SCHED(15223, 409, "Operation is not permitted on default scheduler"),
    PARTITION_TAKEN(15224, 409, "Partition is already associated with other scheduler"),
    NODE_BUSY(15227, 409, "Node is busy"),
    DEFAULT_PARTITION(15228, 400, "Default partition name is not allowed"),

    // PBS has no numbers for the errors from here on. Their exit codes, 200 and up, are Partita's own.
    TOO_LARGE(16072, 413, "Limit exceeded:"),
    UNKNOWN_PARTITION(16073, 404, "Unknown partition"),
    PARTITION_EXISTS(16074, 409, "Partition already exists"),
    UNKNOWN_ROUTE(16075, 404, "No such route"),
    UNKNOWN_ACCESS_RULE(16076, 404, "Unknown access rule"),
    WRONG_METHOD(16103, 405, "Method not allowed:"),
    REVISION_GONE(16104, 410, "Cannot resume from that revision"),
    NO_DATABASE(16110, 503, "The server cannot reach its database, so nothing was stored"),
    TOO_MANY(16102, 429, "Too many requests at once"),
    HAS_DEFAULTS(16078, 409, "The server has default_qsub_arguments"),
    NO_SCHEDULER(16079, 409, "Could not contact Scheduler"),
    UNKNOWN_TOKEN(16085, 404, "Unknown token"),
    TOKEN_EXISTS(16086, 409, "You already have a token named"),
    UNKNOWN_HOST(16087, 404, "Unknown host"),
    HOST_EXISTS(16088, 409, "A host has already joined as"),
    UNKNOWN_HOOK(16090, 404, "Unknown hook"),
    HOOK_REJECTED(16091, 403, "Rejected by a hook"),
    HOOK_FAILED(16092, 502, "Request rejected because a hook failed"),
    UNKNOWN_BUDGET(16100, 404, "Unknown budget"),
    OVER_BUDGET(16101, 409, "Budget exceeded"),
    UNKNOWN_ENTITY(16080, 404, "Unknown fairshare entity");

    private final int number;
    private final int httpStatus;
    private final String text;

    ErrorCode(int number, int httpStatus, String text) {
        this.number = number;
        this.httpStatus = httpStatus;
        this.text = text;
    }

    public int number() {
        return number;
    }

    public int httpStatus() {
        return httpStatus;
    }

    /** Some lines end in a space, as they do in PBS. */
    public String text() {
        return text;
    }

    public int exitCode() {
        return number % 256;
    }

    public static Optional<ErrorCode> ofNumber(int number) {
        return Arrays.stream(values()).filter(code -> code.number == number).findFirst();
    }

    public Refusal refusal() {
        return new Refusal(this, text, null);
    }

    /** Returns a refusal whose line ends with the name of what was refused. */
    public Refusal about(String subject) {
        return new Refusal(this, text + " " + subject, null);
    }

    /** Returns a refusal with PBS's line and a hint that gives the cause. */
    public Refusal because(String hint) {
        return new Refusal(this, text, hint);
    }
}
