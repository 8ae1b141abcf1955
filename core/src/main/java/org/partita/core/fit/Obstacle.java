package org.partita.core.fit;

/** The reasons for waiting that have no numbers. */
public enum Obstacle {
    QUEUE_STOPPED("Queue not started."),
    TOO_FEW_FREE_NODES("Not enough free nodes available"),
    TOO_FEW_NODES("Not enough total nodes available"),
    NODES_IN_USE("No available resources on nodes"),
    START_TIME_AHEAD("Job is waiting for its Execution_Time"),
    NOT_YET_CONSIDERED("Waiting for the scheduler's next pass"),
    NOT_QUEUED("Job is no longer queued for this scheduler"),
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
