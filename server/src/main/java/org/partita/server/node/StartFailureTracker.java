package org.partita.server.node;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.value.Text;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.server.hook.MomHookFailureTracker;
import org.partita.server.node.command.OfflineFailingNode;
import org.partita.server.state.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a node offline when several consecutive starts fail on it through its own fault.
 *
 * <p>If no job could have caused a failure, it is the node's fault and every attempt counts. Otherwise a job counts
 * once, and only after it has started on another node while backing off from this one. So jobs that fail everywhere
 * take no node offline. Any successful start on the node clears its record. None of this is stored.
 */
public final class StartFailureTracker {
    /** The number of faults that takes a node offline, and of failed attempts that raises an alert. */
    static final int FAILURE_THRESHOLD = 3;

    private static final Logger LOG = LoggerFactory.getLogger(StartFailureTracker.class);
    private static final int MAX_FAILURES_KEPT = 100;
    private static final int MAX_DETAIL_LENGTH = 300;

    /** A job that a prologue has aborted no longer exists, so its alert ends by expiry. */
    private static final long REFUSAL_EXPIRY_SECONDS = 600;

    /** A job's latest failure on a mom, and how many of its failures there count against the node. */
    private record Failure(EndCause cause, String detail, long at, int faults) {
        Failure asNodeFault() {
            return new Failure(cause, detail, at, Math.max(1, faults));
        }
    }

    private final Writer writer;
    private final MomHookFailureTracker hooks;

    /** For each mom, the jobs that have failed there since its last successful start. */
    private final Map<String, Map<Long, Failure>> failures = new HashMap<>();

    public StartFailureTracker(Writer writer, MomHookFailureTracker hooks) {
        this.writer = writer;
        this.hooks = hooks;
    }

    public void onRunEnded(String mom, Job job, FromMom.Ended end) {
        if (end.stagedOut() != null) {
            onRunStarted(mom, job);
        } else if (end.cause().isFailedStart() && end.cause() != EndCause.DECLINED) {
            Failure earlier = failures.getOrDefault(mom, Map.of()).get(job.id());
            int faults = (earlier == null ? 0 : earlier.faults()) + (end.cause() == EndCause.NODE_FAULT ? 1 : 0);
            recordFailure(mom, job.id(), new Failure(end.cause(), anonymizedDetail(end, job), writer.now(), faults));
        }
    }

    /** Call this at the first sign that a run has been set up on a mom. */
    public void onRunStarted(String mom, Job job) {
        // Only the first mom counts. A sister runs no prologue, so its success proves less.
        if (!job.activeRun().orElseThrow().placement().firstMom().equals(mom)) {
            return;
        }
        job.activeRun().orElseThrow().placement().moms().forEach(failures::remove);
        hooks.onJobStarted(job);
        for (String other : job.failedStarts().avoidedMoms()) {
            Failure failure = failures.getOrDefault(other, Map.of()).get(job.id());
            if (failure != null) {
                recordFailure(other, job.id(), failure.asNodeFault());
            }
        }
    }

    /**
     * Returns, by mom, the failure of a job that keeps failing there with no other node to go to, or of a prologue that
     * refuses job after job.
     */
    public Map<String, String> repeatedFailures() {
        failures.keySet().removeIf(mom -> writer.view().node(mom).isEmpty());
        Map<String, String> stuck = new HashMap<>();
        failures.forEach((mom, jobs) -> jobs.forEach((id, failure) -> writer.view()
                .job(id)
                .map(job ->
                        job.failedStarts().tries() - job.failedStarts().moms().size() + 1)
                .filter(repeats -> repeats >= FAILURE_THRESHOLD)
                .ifPresent(repeats -> stuck.put(mom, failure.detail()))));
        failures.forEach((mom, jobs) -> jobs.values().stream()
                .filter(failure -> failure.cause() == EndCause.REFUSED)
                .filter(failure -> writer.now() - failure.at() < REFUSAL_EXPIRY_SECONDS)
                .skip(FAILURE_THRESHOLD - 1)
                .findFirst()
                .ifPresent(failure -> stuck.put(mom, failure.detail())));
        // An offline node has an alert of its own.
        stuck.keySet().removeIf(mom -> writer.view().node(mom).orElseThrow().isOffline());
        return stuck;
    }

    private void recordFailure(String mom, long job, Failure failure) {
        Map<Long, Failure> jobs = failures.computeIfAbsent(mom, absent -> new LinkedHashMap<>());
        jobs.put(job, failure);
        if (jobs.values().stream().mapToInt(Failure::faults).sum() >= FAILURE_THRESHOLD) {
            failures.remove(mom);
            LOG.warn("Taking node {} offline, since jobs fail to start on it: {}", mom, failure.detail());
            writer.execute(new OfflineFailingNode(mom, failure.detail()));
        } else if (jobs.size() > MAX_FAILURES_KEPT) {
            jobs.remove(jobs.keySet().iterator().next());
        }
    }

    /**
     * Removes the user name and the job id. Anyone may read a node's comment, so it must not reveal who runs which job.
     */
    private static String anonymizedDetail(FromMom.Ended end, Job job) {
        String user = "\\b" + Pattern.quote(job.spec().owner().user()) + "\\b";
        String id = "\\b" + Pattern.quote(JobIds.formatShort(job.id())) + "(?=\\.)";
        String detail = Objects.requireNonNullElse(end.detail(), "no cause was given");
        return Text.excerpt(detail.replaceAll(user, "USER").replaceAll(id, "JOB"), MAX_DETAIL_LENGTH);
    }
}
