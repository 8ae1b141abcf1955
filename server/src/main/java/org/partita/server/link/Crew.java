package org.partita.server.link;

import static java.util.Objects.requireNonNull;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobState;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Sample;

/** What the moms of one run have reported. Each repeats its part on every connection, so none of this is stored. */
final class Crew {
    private static final Set<Cause> SISTER_FAILURES =
            EnumSet.of(Cause.EXITED, Cause.INTERRUPTED, Cause.NOT_STARTED, Cause.NODE_FAULT, Cause.DECLINED);

    private final RunId run;
    private final String first;
    private final Set<String> sisters;
    private final Map<String, Sample> samples = new HashMap<>();
    private final Map<String, Ended> ends = new LinkedHashMap<>();

    Crew(Job job) {
        List<String> moms = job.activeRun().orElseThrow().placement().moms();
        run = job.runId();
        first = moms.get(0);
        sisters = new LinkedHashSet<>(moms.subList(1, moms.size()));
    }

    RunId run() {
        return run;
    }

    boolean isFirst(String mom) {
        return first.equals(mom);
    }

    boolean includes(String mom) {
        return isFirst(mom) || sisters.contains(mom);
    }

    /** The script starts only then, so a sister that cannot take the job costs none of its work. */
    boolean haveSistersJoined() {
        return samples.keySet().containsAll(sisters);
    }

    /** Returns whether this is the last sister to join, and the first mom has yet to be heard from. */
    boolean heard(String mom, Sample sample) {
        return samples.put(mom, sample) == null && !isEnding() && !samples.containsKey(first) && haveSistersJoined();
    }

    void heard(String mom, Ended end) {
        ends.putIfAbsent(mom, end);
    }

    boolean isEnding() {
        return !ends.isEmpty();
    }

    /** Whether a sister has failed the run, so that it may be tried again. */
    boolean isInterrupted() {
        return sisters.stream().map(ends::get).anyMatch(end -> end != null && SISTER_FAILURES.contains(end.cause()));
    }

    /** The moms on which it could not start. */
    List<String> failedMoms() {
        return ends.keySet().stream()
                .filter(mom -> !requireNonNull(ends.get(mom)).cause().mayHaveRun())
                .toList();
    }

    boolean wasSeenOn(String mom) {
        return samples.containsKey(mom);
    }

    boolean hasEnded(String mom) {
        return ends.containsKey(mom);
    }

    boolean hasFirstEnded() {
        return hasEnded(first);
    }

    Stream<String> unendedSisters() {
        return sisters.stream().filter(sister -> !hasEnded(sister));
    }

    Optional<Sample> sample() {
        return Optional.ofNullable(samples.get(first))
                .map(own -> new Sample(run, own.sessionId(), own.jobdir(), withSisters(own.usage())));
    }

    /**
     * The end of the whole run, once the first mom has reported. A sister's trouble is the cause, unless the script
     * succeeded or the first node had trouble of its own.
     */
    Ended end(Job job) {
        Ended own = requireNonNull(ends.get(first));
        boolean isStopped = own.cause() == Cause.STOPPED;
        if (isStopped || (own.cause() == Cause.EXITED && own.exitStatus() != 0)) {
            for (String sister : sisters) {
                Ended end = ends.get(sister);
                if (end != null && end.cause() != Cause.STOPPED) {
                    return blaming(sister, end, own, job);
                }
            }
        }
        if (isStopped && !(job.state() instanceof JobState.Exiting) && !sisters.isEmpty()) {
            return as(own, Cause.INTERRUPTED, ExitStatus.NODE_FAILED, "one of its sister nodes was lost");
        }
        return as(own, own.cause(), own.exitStatus(), own.detail());
    }

    /**
     * A sister runs no script, so it exits only if its placeholder is killed. A script that has ended by itself has had its
     * files staged out, and another run would not find them as they were.
     */
    private Ended blaming(String sister, Ended end, Ended own, Job job) {
        boolean wasKilled = end.cause() == Cause.EXITED;
        String trouble = wasKilled ? "the job's process there was killed" : end.detail();
        String detail = "sister node " + sister + (trouble == null ? "" : ": " + trouble)
                + (own.detail() == null ? "" : "; " + own.detail());
        boolean stagesOut = job.spec().options().find(JobAttributes.STAGE_OUT).isPresent();
        if (stagesOut && own.cause() == Cause.EXITED && SISTER_FAILURES.contains(end.cause())) {
            return as(own, Cause.EXITED, own.exitStatus(), detail);
        }
        return wasKilled
                ? as(own, Cause.INTERRUPTED, ExitStatus.NODE_FAILED, detail)
                : as(own, end.cause(), end.exitStatus(), detail);
    }

    private Ended as(Ended own, Cause cause, int exitStatus, @Nullable String detail) {
        return new Ended(
                run,
                cause,
                exitStatus,
                withSisters(own.usage()),
                own.endedAt(),
                detail,
                own.stagedOut(),
                own.orphanedSeconds());
    }

    private Usage withSisters(Usage own) {
        return sisters.stream().map(this::usageOf).reduce(own, Usage::beside);
    }

    private Usage usageOf(String mom) {
        return Optional.ofNullable(ends.get(mom))
                .map(Ended::usage)
                .or(() -> Optional.ofNullable(samples.get(mom)).map(Sample::usage))
                .orElse(Usage.NONE);
    }
}
