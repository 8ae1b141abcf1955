package org.partita.mom.spool;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.value.Text;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.UsageSample;
import org.partita.mom.launch.ShepherdFields;

/** Converts a shepherd's status or result file into messages for the server. */
record ShepherdReport(RunId run, ShepherdFields fields) {
    private static final int MAX_DETAIL_LENGTH = 10_000;
    private static final int SIGNAL_EXIT_BASE = 128;

    Optional<UsageSample> toSample() {
        return fields.first("jobdir")
                .map(jobdir -> new UsageSample(run, fields.number("session", 0), jobdir, usage(), orphanedSeconds()));
    }

    /** A result without an outcome counts as an interruption, and one without an end time as having ended now. */
    Ended toEnded(long now) {
        long at = fields.number("ended_at", now);
        String end = fields.first("end").orElse("");
        Integer exceeded = ExitStatus.EXCEEDED.get(end);
        if (exceeded != null) {
            return toEnded(EndCause.EXCEEDED, exceeded, at);
        }

        Optional<String> unstaged = fields.first("unstaged");
        Optional<String> failure =
                fields.first("failure").or(() -> unstaged).map(why -> Text.excerpt(why, MAX_DETAIL_LENGTH));
        if (failure.isPresent()) {
            return new Ended(
                    run,
                    unstaged.isPresent() ? EndCause.NOT_STAGED : startFailureCause(),
                    ExitStatus.NOT_STARTED,
                    ResourceUsage.NONE,
                    at,
                    failure.get());
        }
        int code = (int) fields.number("code", 0);
        return switch (end) {
            case "exited" -> toEnded(EndCause.EXITED, code, at);
            case "signalled" -> toEnded(EndCause.EXITED, SIGNAL_EXIT_BASE + code, at);
            case "stopped" -> toEnded(EndCause.STOPPED, ExitStatus.TERMINATED, at);
            case "interrupted" -> interrupted(at, "its node was shut down");
            case "rebooted" -> interrupted(at, "its node was rebooted");
            case "lost" -> interrupted(at, "its shepherd process died");
            default -> interrupted(at, "its record on the node was lost");
        };
    }

    private EndCause startFailureCause() {
        return switch (fields.first("blame").orElse("")) {
            case "node" -> EndCause.NODE_FAULT;
            case "job" -> EndCause.DECLINED;
            default -> EndCause.NOT_STARTED;
        };
    }

    private Ended interrupted(long at, String why) {
        return toEnded(EndCause.INTERRUPTED, ExitStatus.NODE_FAILED, at, why);
    }

    private Ended toEnded(EndCause cause, int exitStatus, long at, String... reasons) {
        String detail =
                Stream.concat(Stream.of(reasons), fields.all("note").stream()).collect(Collectors.joining("; "));
        Boolean stagedOut = fields.first("jobdir")
                .map(started -> fields.first("undelivered").isEmpty())
                .orElse(null);
        return new Ended(
                run,
                cause,
                exitStatus,
                usage(),
                at,
                detail.isEmpty() ? null : Text.excerpt(detail, MAX_DETAIL_LENGTH),
                stagedOut,
                orphanedSeconds());
    }

    private long orphanedSeconds() {
        return fields.number("orphaned_seconds", 0);
    }

    private ResourceUsage usage() {
        return new ResourceUsage(
                fields.number("wall_seconds", 0),
                fields.number("cpu_millis", 0),
                fields.number("mem_bytes", 0),
                fields.number("vmem_bytes", 0));
    }
}
