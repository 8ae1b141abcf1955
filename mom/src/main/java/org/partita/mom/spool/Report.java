package org.partita.mom.spool;

import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.value.Text;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Sample;
import org.partita.mom.launch.Fields;

/** Puts a shepherd's status or result into the server's terms. */
record Report(RunId run, Fields fields) {
    private static final int LONGEST_DETAIL = 10_000;
    private static final int SIGNALLED = 128;

    Optional<Sample> sample() {
        return fields.first("jobdir")
                .map(jobdir -> new Sample(run, fields.number("session", 0), jobdir, usage(), orphanedSeconds()));
    }

    /** A result that says nothing, or not when the run ended, is taken to be an interruption now. */
    Ended ended(long now) {
        long at = fields.number("ended_at", now);
        String end = fields.first("end").orElse("");
        Integer exceeded = ExitStatus.EXCEEDED.get(end);
        if (exceeded != null) {
            return ended(Cause.EXCEEDED, exceeded, at);
        }

        Optional<String> unstaged = fields.first("unstaged");
        Optional<String> failure =
                fields.first("failure").or(() -> unstaged).map(why -> Text.excerpt(why, LONGEST_DETAIL));
        if (failure.isPresent()) {
            return new Ended(
                    run,
                    unstaged.isPresent() ? Cause.NOT_STAGED : blamed(),
                    ExitStatus.NOT_STARTED,
                    Usage.NONE,
                    at,
                    failure.get());
        }
        int code = (int) fields.number("code", 0);
        return switch (end) {
            case "exited" -> ended(Cause.EXITED, code, at);
            case "signalled" -> ended(Cause.EXITED, SIGNALLED + code, at);
            case "stopped" -> ended(Cause.STOPPED, ExitStatus.TERMINATED, at);
            case "interrupted" -> interrupted(at, "its node was shut down");
            case "rebooted" -> interrupted(at, "its node was rebooted");
            case "lost" -> interrupted(at, "its shepherd process died");
            default -> interrupted(at, "its record on the node was lost");
        };
    }

    private Cause blamed() {
        return switch (fields.first("blame").orElse("")) {
            case "node" -> Cause.NODE_FAULT;
            case "job" -> Cause.DECLINED;
            default -> Cause.NOT_STARTED;
        };
    }

    private Ended interrupted(long at, String why) {
        return ended(Cause.INTERRUPTED, ExitStatus.NODE_FAILED, at, why);
    }

    private Ended ended(Cause cause, int exitStatus, long at, String... reasons) {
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
                detail.isEmpty() ? null : Text.excerpt(detail, LONGEST_DETAIL),
                stagedOut,
                orphanedSeconds());
    }

    private long orphanedSeconds() {
        return fields.number("orphaned_seconds", 0);
    }

    private Usage usage() {
        return new Usage(
                fields.number("wall_seconds", 0),
                fields.number("cpu_millis", 0),
                fields.number("mem_bytes", 0),
                fields.number("vmem_bytes", 0));
    }
}
