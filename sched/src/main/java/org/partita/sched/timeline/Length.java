package org.partita.sched.timeline;

import java.time.Duration;
import java.util.OptionalLong;
import org.partita.core.request.Request;

/**
 * How long a job is planned to run.
 *
 * @param known false if it has no walltime
 */
public record Length(long seconds, boolean known) {
    private static final Length UNKNOWN = new Length(Duration.ofDays(5 * 365).toSeconds(), false);

    public static Length of(Request request) {
        OptionalLong walltime = request.walltimeSeconds();
        return walltime.isPresent() ? new Length(Math.max(1, walltime.getAsLong()), true) : UNKNOWN;
    }
}
