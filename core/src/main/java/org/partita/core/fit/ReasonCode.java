package org.partita.core.fit;

import org.partita.core.json.ApiSchema;

@ApiSchema(name = "Obstacle", description = "The reasons for waiting that have no numbers.")
public enum ReasonCode {
    QUEUE_STOPPED("Queue not started."),
    TOO_FEW_FREE_NODES("Not enough free nodes available"),
    TOO_FEW_NODES("Not enough total nodes available"),
    NODES_IN_USE("No available resources on nodes"),
    NO_ACCESS("The nodes that could run it are kept for other users, groups or projects"),
    SETS_BUSY("No placement set has enough free resources"),
    NO_SET_FITS("can't fit in the largest placement set, and can't span psets"),
    STRICT_ORDER("Job would break strict sorted order"),
    NO_SHARES("Job has zero shares for fairshare"),
    DEDICATED_CONFLICT("Dedicated time conflict"),
    CROSSES_DEDICATED("Job would cross dedicated time boundary"),
    PRIME_ONLY("Job will run in primetime only"),
    NON_PRIME_ONLY("Job will run in nonprimetime only"),
    CROSSES_INTO_PRIME("Job will cross into primetime"),
    CROSSES_INTO_NON_PRIME("Job will cross into non-primetime"),
    AWAITS_VICTIMS("Waiting for preempted jobs to end"),
    RESERVED("Job would conflict with reservation or top job"),
    SERVER_RESOURCES_TAKEN("Jobs and reservations leave too little of the server's resources_available"),
    NO_RESERVABLE_NODES("It has no nodes that this user may reserve"),
    NO_KNOWN_SLOT("The nodes that it needs are held by jobs that have no walltime"),
    DELAYS_TOP_JOB("It would delay a top job; choose a later time"),
    TOO_MANY_PLACEMENTS("Too many of its occurrences need nodes of their own; ask for fewer"),
    AWAITS_LOAN("It needs nodes that other partitions lend, and too few are on offer"),
    AWAITS_GUESTS("Waiting for other partitions' jobs to leave the nodes that were lent"),
    AWAITS_ITS_NODES("Waiting for room on the nodes where it started"),
    AWAITS_WAKING("Waiting for sleeping nodes to wake"),
    BORROWING_OFF("Its partition does not have borrow_enable"),
    HAS_OWN_NODES("Its queue has nodes of its own"),
    BARRED_BY_LENDERS("No queue of a lending partition admits its owner"),
    IS_PARENT("A job that has children, adopts or waits for others does not borrow"),
    HELD_BY_WAITERS("Jobs that wait for other jobs hold the memory or other resources that it needs"),
    NOT_RERUNNABLE("Only rerunnable jobs borrow"),
    EVICTED_TOO_OFTEN("It has been evicted as often as borrow_max_evictions allows"),
    LOAN_LIMIT("The lending partition has reached its lend_max_nodes"),
    HEAP_FULL("The server's or a scheduler's heap has no room for this run; an admin can raise it"),
    START_TIME_AHEAD("Job is waiting for its Execution_Time"),
    NOT_YET_CONSIDERED("Waiting for the scheduler's next pass"),
    NOT_QUEUED("Job is no longer queued for this scheduler"),
    WRONG_VICTIM("A proposed victim is not a running job that this scheduler may preempt so"),
    WRONG_WALLTIME("The proposed walltime is not between the job's min_walltime and max_walltime"),
    WRONG_ARRANGEMENT("The proposed nodes do not match the job's select and place");

    private final String text;

    ReasonCode(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }

    public Reason reason() {
        return new Reason.Coded(this);
    }
}
