package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.partita.core.job.Job;

/** What the server may ask a scheduler. Asking changes nothing. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Question {
    /** How this job would fare if it were queued. It may be held, or not submitted at all. */
    record Why(Job job) implements Question {}

    /** How its passes have gone. */
    record Passes() implements Question {}
}
