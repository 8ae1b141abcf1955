package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import org.partita.core.explain.Forecast;
import org.partita.core.explain.PassStatistics;

/** A scheduler's answer to a {@link Question}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Reply {
    /** To {@link Question.Why}. */
    record Explained(Forecast forecast) implements Reply {}

    /** To {@link Question.Passes}. */
    record Counted(PassStatistics statistics) implements Reply {}

    /** It cannot say, as when the job is not its own. */
    record Declined(String why) implements Reply {}
}
