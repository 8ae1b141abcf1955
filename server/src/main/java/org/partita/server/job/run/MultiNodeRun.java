package org.partita.server.job.run;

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
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.UsageSample;

/**
 * Combines the reports of the moms of one run, which may have one node or several. Each mom repeats its reports on
 * every connection, so none of this is stored.
 */
final class MultiNodeRun {
    private static final Set<EndCause> SISTER_FAILURES = EnumSet.of(
            EndCause.EXITED, EndCause.INTERRUPTED, EndCause.NOT_STARTED, EndCause.NODE_FAULT, EndCause.DECLINED);

    private final RunId run;
    private final String firstMom;
    private final Set<String> sisters;
    private final Map<String, UsageSample> samples = new HashMap<>();
    private final Map<String, Ended> ends = new LinkedHashMap<>();

    MultiNodeRun(Job job) {
        List<String> moms = job.activeRun().orElseThrow().placement().moms();
        run = job.runId();
        firstMom = moms.get(0);
        sisters = new LinkedHashSet<>(moms.subList(1, moms.size()));
    }

    RunId run() {
        return run;
    }

    boolean isFirstMom(String mom) {
        return firstMom.equals(mom);
    }

    boolean includes(String mom) {
        return isFirstMom(mom) || sisters.contains(mom);
    }

    /** The script starts only after all sisters have joined, so no work is lost if a sister cannot take the job. */
    boolean haveSistersJoined() {
        return samples.keySet().containsAll(sisters);
    }

    /**
     * Records a usage sample. Returns true if it comes from the last sister to join and the first mom has not reported
     * yet, which means that the script can start.
     */
    boolean recordReport(String mom, UsageSample sample) {
        return samples.put(mom, sample) == null && !isEnding() && !samples.containsKey(firstMom) && haveSistersJoined();
    }

    void recordReport(String mom, Ended end) {
        ends.putIfAbsent(mom, end);
    }

    boolean isEnding() {
        return !ends.isEmpty();
    }

    /** Returns whether a sister has made the run fail, in which case the job may be retried. */
    boolean isInterrupted() {
        return sisters.stream().map(ends::get).anyMatch(end -> end != null && SISTER_FAILURES.contains(end.cause()));
    }

    /** Returns the moms on which the run could not start. */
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
        return hasEnded(firstMom);
    }

    Stream<String> sistersStillRunning() {
        return sisters.stream().filter(sister -> !hasEnded(sister));
    }

    Optional<UsageSample> combinedSample() {
        return Optional.ofNullable(samples.get(firstMom))
                .map(own -> new UsageSample(run, own.sessionId(), own.jobdir(), plusSisterUsage(own.usage())));
    }

    /**
     * Returns the end of the whole run. The first mom must have reported its end. A sister's failure becomes the cause,
     * unless the script succeeded or the first node had a failure of its own.
     */
    Ended combinedEnd(Job job) {
        Ended own = requireNonNull(ends.get(firstMom));
        boolean isStopped = own.cause() == EndCause.STOPPED;
        if (isStopped || (own.cause() == EndCause.EXITED && own.exitStatus() != 0)) {
            for (String sister : sisters) {
                Ended end = ends.get(sister);
                if (end != null && end.cause() != EndCause.STOPPED) {
                    return endCausedBySister(sister, end, own, job);
                }
            }
        }
        if (isStopped && !(job.state() instanceof JobState.Exiting) && !sisters.isEmpty()) {
            return endWith(own, EndCause.INTERRUPTED, ExitStatus.NODE_FAILED, "one of its sister nodes was lost");
        }
        return endWith(own, own.cause(), own.exitStatus(), own.detail());
    }

    /**
     * A sister runs no script, so it reports an exit only if its placeholder process is killed. A script that ended by
     * itself and has had its files staged out keeps its own exit status, because a rerun would not find the files as
     * they were.
     */
    private Ended endCausedBySister(String sister, Ended end, Ended own, Job job) {
        boolean wasKilled = end.cause() == EndCause.EXITED;
        String problem = wasKilled ? "the job's process there was killed" : end.detail();
        String detail = "sister node " + sister + (problem == null ? "" : ": " + problem)
                + (own.detail() == null ? "" : "; " + own.detail());
        boolean stagesOut = job.spec().options().find(JobAttributes.STAGE_OUT).isPresent();
        if (stagesOut && own.cause() == EndCause.EXITED && SISTER_FAILURES.contains(end.cause())) {
            return endWith(own, EndCause.EXITED, own.exitStatus(), detail);
        }
        return wasKilled
                ? endWith(own, EndCause.INTERRUPTED, ExitStatus.NODE_FAILED, detail)
                : endWith(own, end.cause(), end.exitStatus(), detail);
    }

    private Ended endWith(Ended own, EndCause cause, int exitStatus, @Nullable String detail) {
        return new Ended(
                run,
                cause,
                exitStatus,
                plusSisterUsage(own.usage()),
                own.endedAt(),
                detail,
                own.stagedOut(),
                own.orphanedSeconds());
    }

    private ResourceUsage plusSisterUsage(ResourceUsage own) {
        return sisters.stream().map(this::usageOf).reduce(own, ResourceUsage::plusOtherNode);
    }

    private ResourceUsage usageOf(String mom) {
        return Optional.ofNullable(ends.get(mom))
                .map(Ended::usage)
                .or(() -> Optional.ofNullable(samples.get(mom)).map(UsageSample::usage))
                .orElse(ResourceUsage.NONE);
    }
}
