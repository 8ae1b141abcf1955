package org.partita.server.job.stream;

import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.stream.StreamSource;
import org.partita.server.state.AuthenticatedCaller;

/** Decides who may open which stream of a job, and when. */
final class JobStreamAccess {
    private JobStreamAccess() {}

    /**
     * Checks access, and returns the mom that serves the stream. A manager may read a job's output; everything else is
     * only for its owner.
     */
    static String momFor(Job job, StreamSource source, AuthenticatedCaller caller, Role role) {
        boolean isOwner = job.spec().owner().user().equals(caller.user());
        if (!isOwner && !(source instanceof StreamSource.OutputFile && role.isAtLeast(Role.MANAGER))) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        if (source instanceof StreamSource.Console && !job.spec().isInteractive()) {
            throw ErrorCode.INVALID_REQUEST.because("the job is not interactive");
        }
        if (source instanceof StreamSource.OutputFile && job.spec().isInteractive()) {
            throw ErrorCode.INVALID_REQUEST.because("an interactive job has no output file");
        }
        if (job.array() != null) {
            throw ErrorCode.INVALID_REQUEST.because("name one subjob of the array");
        }
        Placement placement =
                job.activeRun().orElseThrow(() -> notRunning(job, source)).placement();
        return source instanceof StreamSource.Task task ? momOf(task.host(), placement) : placement.firstMom();
    }

    private static Refusal notRunning(Job job, StreamSource source) {
        if (!job.isPending()) {
            return ErrorCode.JOB_FINISHED.refusal();
        }
        boolean waits = source instanceof StreamSource.Console
                || (source instanceof StreamSource.OutputFile file && file.follow());
        return (waits ? ErrorCode.UNAVAILABLE : ErrorCode.BAD_STATE).because("it has yet to start");
    }

    /** A host matches with or without its domain, because parallel launchers may add or drop it. */
    private static String momOf(String host, Placement placement) {
        return Stream.<Predicate<String>>of(
                        host::equalsIgnoreCase, name -> isShortNameOf(name, host) || isShortNameOf(host, name))
                .flatMap(names ->
                        placement.parts().stream().filter(part -> names.test(part.host()) || names.test(part.node())))
                .findFirst()
                .orElseThrow(() -> ErrorCode.UNKNOWN_NODE.because(host + " is not one of the job's hosts"))
                .mom();
    }

    private static boolean isShortNameOf(String name, String full) {
        return full.regionMatches(true, 0, name + ".", 0, name.length() + 1);
    }
}
