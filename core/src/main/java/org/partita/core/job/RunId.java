package org.partita.core.job;

import org.partita.core.json.ApiSchema;

@ApiSchema(name = "RunId", description = "Names one run of a job. Attempts count from 1.")
public record RunId(long job, int attempt) {
    /** Moms of different versions derive the name of a run's TMPDIR from this text, so it must never change. */
    @Override
    public String toString() {
        return "RunId[job=" + job + ", attempt=" + attempt + "]";
    }
}
