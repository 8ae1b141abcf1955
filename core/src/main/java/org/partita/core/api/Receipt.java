package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The short answers of routes that change something. */
public interface Receipt {
    record Empty() implements Receipt {}

    /**
     * The full id of a job or a reservation.
     *
     * @param warnings the directives of a new job's script that have no effect; absent if there are none
     */
    record Id(String id, @Nullable List<String> warnings) implements Receipt {
        public Id(String id) {
            this(id, null);
        }
    }

    /**
     * A problem for each job that was refused. The others were acted on.
     *
     * @param warnings what delays the effect on some of those; absent if nothing does
     */
    record Errors(List<Problem> errors, @Nullable List<String> warnings) implements Receipt {
        public Errors(List<Problem> errors) {
            this(errors, null);
        }
    }

    /** Each names a setting that has no effect. */
    record Warnings(List<String> warnings) implements Receipt {}
}
