package org.partita.server.link;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.value.Text;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Cause;
import org.partita.server.machine.node.OfflineFailingNode;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a node out of service when several starts in a row fail on it through its own fault. A failure is the node's
 * fault if no job could have caused it, and then each try counts. Otherwise a job counts once, when it has started on another
 * node while backing off from this one. So jobs that fail everywhere take no node offline.
 * Any start on the node clears its record. None of this is stored.
 */
final class NodeHealth {
    /** How many jobs are several, and how many tries are worth an alert. */
    static final int SEVERAL = 3;

    private static final Logger LOG = LoggerFactory.getLogger(NodeHealth.class);
    private static final int MAX_FAILURES_KEPT = 100;
    private static final int MAX_DETAIL_LENGTH = 300;

    /** A job that was aborted is gone, so it is the time that ends the alert. */
    private static final long REFUSALS_MATTER_SECONDS = 600;

    /** A job's latest failure on a mom, and how many of its failures there count against the node. */
    private record Failure(Cause cause, String detail, long at, int faults) {
        Failure proven() {
            return new Failure(cause, detail, at, Math.max(1, faults));
        }
    }

    private final Writer writer;
    private final HookReports hooks;

    /** For each mom, the jobs that have failed there since one last started. */
    private final Map<String, Map<Long, Failure>> failures = new HashMap<>();

    NodeHealth(Writer writer, HookReports hooks) {
        this.writer = writer;
        this.hooks = hooks;
    }

    void ended(String mom, Job job, FromMom.Ended end) {
        if (end.stagedOut() != null) {
            started(mom, job);
        } else if (end.cause().isFailedStart() && end.cause() != Cause.DECLINED) {
            Failure earlier = failures.getOrDefault(mom, Map.of()).get(job.id());
            int faults = (earlier == null ? 0 : earlier.faults()) + (end.cause() == Cause.NODE_FAULT ? 1 : 0);
            note(mom, job.id(), new Failure(end.cause(), anonymous(end, job), writer.now(), faults));
        }
    }

    /** Call it for the first sign that a run has been set up on a mom. */
    void started(String mom, Job job) {
        // A sister runs no prologue, so its success proves less.
        if (!job.activeRun().orElseThrow().placement().firstMom().equals(mom)) {
            return;
        }
        job.activeRun().orElseThrow().placement().moms().forEach(failures::remove);
        hooks.started(job);
        for (String other : job.failedStarts().avoided()) {
            Failure failure = failures.getOrDefault(other, Map.of()).get(job.id());
            if (failure != null) {
                note(other, job.id(), failure.proven());
            }
        }
    }

    /** By mom, a job that keeps failing there and has had nowhere else to go, or a prologue that refuses job after job. */
    Map<String, String> stuck() {
        failures.keySet().removeIf(mom -> writer.view().node(mom).isEmpty());
        Map<String, String> stuck = new HashMap<>();
        failures.forEach((mom, jobs) -> jobs.forEach((id, failure) -> writer.view()
                .job(id)
                .map(job ->
                        job.failedStarts().tries() - job.failedStarts().moms().size() + 1)
                .filter(repeats -> repeats >= SEVERAL)
                .ifPresent(repeats -> stuck.put(mom, failure.detail()))));
        failures.forEach((mom, jobs) -> jobs.values().stream()
                .filter(failure -> failure.cause() == Cause.REFUSED)
                .filter(failure -> writer.now() - failure.at() < REFUSALS_MATTER_SECONDS)
                .skip(SEVERAL - 1)
                .findFirst()
                .ifPresent(failure -> stuck.put(mom, failure.detail())));
        // One that has left service has an alert of its own.
        stuck.keySet().removeIf(mom -> writer.view().node(mom).orElseThrow().isOffline());
        return stuck;
    }

    private void note(String mom, long job, Failure failure) {
        Map<Long, Failure> jobs = failures.computeIfAbsent(mom, absent -> new LinkedHashMap<>());
        jobs.put(job, failure);
        if (jobs.values().stream().mapToInt(Failure::faults).sum() >= SEVERAL) {
            failures.remove(mom);
            LOG.warn("Taking node {} offline, since jobs fail to start on it: {}", mom, failure.detail());
            writer.execute(new OfflineFailingNode(mom, failure.detail()));
        } else if (jobs.size() > MAX_FAILURES_KEPT) {
            jobs.remove(jobs.keySet().iterator().next());
        }
    }

    /** Anyone may read a node's comment, and it must not tell who runs which job. */
    private static String anonymous(FromMom.Ended end, Job job) {
        String user = "\\b" + Pattern.quote(job.spec().owner().user()) + "\\b";
        String id = "\\b" + Pattern.quote(JobIds.brief(job.id())) + "(?=\\.)";
        String detail = Objects.requireNonNullElse(end.detail(), "no cause was given");
        return Text.excerpt(detail.replaceAll(user, "USER").replaceAll(id, "JOB"), MAX_DETAIL_LENGTH);
    }
}
