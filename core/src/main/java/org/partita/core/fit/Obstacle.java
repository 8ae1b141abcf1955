package org.partita.core.fit;

/** The reasons for waiting that have no numbers. */
public enum Obstacle {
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
    START_TIME_AHEAD("Job is waiting for its Execution_Time"),
    NOT_YET_CONSIDERED("Waiting for the scheduler's next pass"),
    NOT_QUEUED("Job is no longer queued for this scheduler"),
    WRONG_VICTIM("A proposed victim is not a running job that this scheduler may preempt so"),
    WRONG_WALLTIME("The proposed walltime is not between the job's min_walltime and max_walltime"),
    WRONG_ARRANGEMENT("The proposed nodes do not match the job's select and place");

    private final String text;

    Obstacle(String text) {
        this.text = text;
    }

    public String text() {
        return text;
    }

    public Reason reason() {
        return new Reason.Because(this);
    }
}
