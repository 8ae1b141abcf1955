package org.partita.server.rest.stream;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.stream.Source;
import org.partita.server.machine.Caller;

/** Who may open which stream of a job, and when. */
final class StreamRules {
    private StreamRules() {}

    /** The mom that serves the stream. A manager may read a job's output; all else is for its owner. */
    static String momFor(Job job, Source source, Caller caller, Role role) {
        boolean isOwner = job.spec().owner().user().equals(caller.user());
        if (!isOwner && !(source instanceof Source.OutputFile && role.covers(Role.MANAGER))) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        if (source instanceof Source.Console && !job.spec().isInteractive()) {
            throw ErrorCode.INVALID_REQUEST.because("the job is not interactive");
        }
        if (source instanceof Source.OutputFile && job.spec().isInteractive()) {
            throw ErrorCode.INVALID_REQUEST.because("an interactive job has no output file");
        }
        if (job.array() != null) {
            throw ErrorCode.INVALID_REQUEST.because("name one subjob of the array");
        }
        Placement placement =
                job.activeRun().orElseThrow(() -> notRunning(job, source)).placement();
        return source instanceof Source.Task task ? momOf(task.host(), placement) : placement.firstMom();
    }

    private static Refusal notRunning(Job job, Source source) {
        if (!job.isPending()) {
            return ErrorCode.JOB_FINISHED.refusal();
        }
        boolean waits = source instanceof Source.Console || (source instanceof Source.OutputFile file && file.follow());
        return (waits ? ErrorCode.UNAVAILABLE : ErrorCode.BAD_STATE).because("it has yet to start");
    }

    /** Launchers add or drop a host's domain as they please. */
    private static String momOf(String host, Placement placement) {
        return Stream.<Predicate<String>>of(
                        host::equalsIgnoreCase, name -> isShortFor(name, host) || isShortFor(host, name))
                .flatMap(names ->
                        placement.parts().stream().filter(part -> names.test(part.host()) || names.test(part.node())))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNKNOWN_NODE.because(host + " is not one of the job's hosts"))
                .mom();
    }

    private static boolean isShortFor(String name, String full) {
        return full.regionMatches(true, 0, name + ".", 0, name.length() + 1);
    }
}
