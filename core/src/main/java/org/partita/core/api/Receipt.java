package org.partita.core.api;

import java.util.List;

/** The short answers of routes that change something. */
public interface Receipt {
    record Empty() implements Receipt {}

    /** The full id of a job or a reservation. */
    record Id(String id) implements Receipt {}

    /** A problem for each job that was refused. The others were acted on. */
    record Errors(List<Problem> errors) implements Receipt {}

    /** Each names a setting that has no effect. */
    record Warnings(List<String> warnings) implements Receipt {}
}
