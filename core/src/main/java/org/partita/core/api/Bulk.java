package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body that submits many jobs, each taken or refused by itself. */
public record Bulk(List<Submission> jobs) {
    public Bulk {
        jobs = List.copyOf(jobs);
    }

    /** One result for each job, in their order. */
    public record Answer(List<Result> results) {}

    /** It has an id, perhaps with warnings as for one job, or an error. */
    public record Result(
            @Nullable String id,
            @Nullable Problem error,
            @Nullable List<String> warnings) {}
}
