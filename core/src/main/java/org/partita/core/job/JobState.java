package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.jspecify.annotations.Nullable;

/** Where a job is in its life. Only the active states hold resources. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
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
    record Queued(long eligibleAt) implements Pending {
        @Override
        public char letter() {
            return 'Q';
        }
    }

    /** Has a hold, or waits for other jobs. */
    record Held() implements Pending {
        @Override
        public char letter() {
            return 'H';
        }
    }

    /** May not start before a time. */
    record Waiting(long until) implements Pending {
        @Override
        public char letter() {
            return 'W';
        }
    }

    /** Given to a mom. It may be suspended there. */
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
    record Begun(@Nullable Run run, Outcome own) implements JobState {
        @Override
        public char letter() {
            return 'B';
        }
    }

    /** Over. It has no run if it was deleted before it started. */
    record Finished(@Nullable Run run, Outcome outcome) implements JobState {
        @Override
        public char letter() {
            return 'F';
        }
    }
}
