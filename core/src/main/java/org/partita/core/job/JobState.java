package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.PinnedFormat;

/** The state of a job. Only the active states take resources. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("database/job-state")
public sealed interface JobState {
    /** The letter that PBS shows. */
    char letter();

    /** The job has not started. */
    sealed interface Pending extends JobState {}

    /** The job has a run on nodes. */
    sealed interface Active extends JobState {
        Run run();
    }

    /** The job may start as soon as a scheduler finds resources for it. */
    @JsonTypeName("Queued")
    record Queued(long eligibleAt) implements Pending {
        @Override
        public char letter() {
            return 'Q';
        }
    }

    /** The job has a hold, or waits for its dependencies. */
    @JsonTypeName("Held")
    record Held() implements Pending {
        @Override
        public char letter() {
            return 'H';
        }
    }

    /** The job may not start before its Execution_Time. */
    @JsonTypeName("Waiting")
    record Waiting(long until) implements Pending {
        @Override
        public char letter() {
            return 'W';
        }
    }

    /** The job has been sent to a mom. It may be suspended there. */
    @JsonTypeName("Running")
    record Running(Run run) implements Active {
        @Override
        public char letter() {
            return run.isSuspended() ? 'S' : 'R';
        }
    }

    /**
     * The job has been told to end, and its mom has yet to confirm that it has.
     *
     * @param by who ended it
     * @param requeue whether it is then queued again, rather than deleted
     */
    @JsonTypeName("Exiting")
    record Exiting(Run run, String by, boolean requeue) implements Active {
        @Override
        public char letter() {
            return 'E';
        }
    }

    /**
     * The job has nothing left to run itself, and finishes when its subjobs or children have.
     *
     * @param own how it would have finished without them
     */
    @JsonTypeName("Begun")
    record AwaitingChildren(@Nullable Run run, JobOutcome own) implements JobState {
        @Override
        public char letter() {
            return 'B';
        }
    }

    /** The job is over. It has no run if it was deleted before it started. */
    @JsonTypeName("Finished")
    record Finished(@Nullable Run run, JobOutcome outcome) implements JobState {
        @Override
        public char letter() {
            return 'F';
        }
    }
}
