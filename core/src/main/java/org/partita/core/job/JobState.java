package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.PinnedFormat;

/** Where a job is in its life. Only the active states hold resources. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("database/job-state")
public sealed interface JobState {
    /** The letter that PBS shows. */
    char letter();

    /** Not started. */
    sealed interface Pending extends JobState {}

    /** On nodes. */
    sealed interface Active extends JobState {
        Run run();
    }

    /** May start as soon as a scheduler finds room. */
    @JsonTypeName("Queued")
    record Queued(long eligibleAt) implements Pending {
        @Override
        public char letter() {
            return 'Q';
        }
    }

    /** Has a hold, or waits for other jobs. */
    @JsonTypeName("Held")
    record Held() implements Pending {
        @Override
        public char letter() {
            return 'H';
        }
    }

    /** May not start before a time. */
    @JsonTypeName("Waiting")
    record Waiting(long until) implements Pending {
        @Override
        public char letter() {
            return 'W';
        }
    }

    /** Given to a mom. It may be suspended there. */
    @JsonTypeName("Running")
    record Running(Run run) implements Active {
        @Override
        public char letter() {
            return run.isSuspended() ? 'S' : 'R';
        }
    }

    /**
     * Told to end; its mom has yet to confirm that it has.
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
     * Has nothing left to run itself, and finishes when its members have.
     *
     * @param own how it would have finished without them
     */
    @JsonTypeName("Begun")
    record Begun(@Nullable Run run, Outcome own) implements JobState {
        @Override
        public char letter() {
            return 'B';
        }
    }

    /** Over. It has no run if it was deleted before it started. */
    @JsonTypeName("Finished")
    record Finished(@Nullable Run run, Outcome outcome) implements JobState {
        @Override
        public char letter() {
            return 'F';
        }
    }
}
