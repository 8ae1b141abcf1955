package org.partita.server.hook;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.OfflineReasons;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.value.Text;
import org.partita.core.wire.FromMom.HookFailure;
import org.partita.core.wire.FromMom.HookReport;
import org.partita.server.hook.command.ApplyHookReport;
import org.partita.server.job.command.StartRetryPolicy;
import org.partita.server.state.Transaction;
import org.partita.server.state.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles the moms' reports about their hooks. A hook may fail because of the job and not the node, and such a job
 * would take one node after another offline. So the hook's fail_action is deferred until the job has started elsewhere.
 * Without that confirmation, a job takes at most one node offline. None of this is stored.
 */
public final class MomHookFailureTracker {
    private static final Logger LOG = LoggerFactory.getLogger(MomHookFailureTracker.class);
    private static final int MAX_DETAIL_LENGTH = 500;

    /** A job hook may not run again for a long time, so its alert ends by expiry. */
    private static final long JOB_FAILURE_EXPIRY_SECONDS = 600;

    private record RecentFailure(HookEvent event, String detail, long until) {}

    private final Writer writer;

    /** The latest failure, by mom and hook. */
    private final Map<String, Map<String, RecentFailure>> recentFailures = new HashMap<>();

    /** The execjob_begin failures that are not yet confirmed as the node's fault, by job and mom. */
    private final Map<Long, Map<String, HookReport>> unconfirmedFailures = new HashMap<>();

    /** The mom that an execjob_end failure has taken offline, by job or array. */
    private final Map<Long, String> offlinedMomByJob = new HashMap<>();

    public MomHookFailureTracker(Writer writer) {
        this.writer = writer;
    }

    public void onReport(String mom, HookReport report) {
        HookFailure failure = report.failure();
        Map<String, RecentFailure> ofMom = recentFailures.computeIfAbsent(mom, absent -> new TreeMap<>());
        if (failure == null) {
            ofMom.remove(report.hook());
            apply(mom, report);
            return;
        }
        Long job = failure.job();
        long until = job == null ? Long.MAX_VALUE : writer.now() + JOB_FAILURE_EXPIRY_SECONDS;
        String detail = "hook " + report.hook() + " " + Text.excerpt(failure.detail(), MAX_DETAIL_LENGTH);
        ofMom.put(report.hook(), new RecentFailure(failure.event(), detail, until));
        // Only a hook run that succeeded may bring the node back online.
        if (report.offline() == null) {
            return;
        }
        if (job == null) {
            apply(mom, report);
        } else if (failure.event() == HookEvent.EXECJOB_BEGIN) {
            unconfirmedFailures.computeIfAbsent(job, absent -> new HashMap<>()).put(mom, report);
            writer.execute(transaction -> appliesWithoutConfirmation(transaction, mom, report.hook(), job)
                    ? new ApplyHookReport(mom, report).decide(transaction)
                    : List.<String>of());
        } else if (offlinedMomByJob
                .computeIfAbsent(JobIds.numberOf(job), absent -> mom)
                .equals(mom)) {
            apply(mom, report);
        }
    }

    /**
     * The job has passed its hooks on another node, which confirms that it did not cause their failures on the moms
     * that it now avoids.
     */
    public void onJobStarted(Job job) {
        Map<String, HookReport> earlier = unconfirmedFailures.remove(job.id());
        if (earlier != null) {
            earlier.keySet().retainAll(job.failedStarts().avoidedMoms());
            earlier.forEach(this::apply);
        }
    }

    /** Returns the failing hooks, by mom. Offline nodes are left out, because they have an alert of their own. */
    public Map<String, String> failingHooks() {
        unconfirmedFailures.keySet().removeIf(job -> writer.view().job(job).isEmpty());
        offlinedMomByJob.keySet().removeIf(job -> writer.view().job(job).isEmpty());
        recentFailures.keySet().removeIf(mom -> writer.view().node(mom).isEmpty());
        Map<String, String> failing = new HashMap<>();
        recentFailures.forEach((mom, hooks) -> {
            hooks.entrySet().removeIf(each -> !isStillRelevant(each.getKey(), each.getValue()));
            if (!writer.view().node(mom).orElseThrow().isOffline()) {
                hooks.values().forEach(recent -> failing.merge(mom, recent.detail(), (a, b) -> a + "; " + b));
            }
        });
        return failing;
    }

    private boolean isStillRelevant(String name, RecentFailure recent) {
        return writer.now() < recent.until()
                && writer.view()
                        .find(ObjectKind.HOOK, name)
                        .filter(hook -> ((Hook) hook).events().contains(recent.event()))
                        .isPresent();
    }

    /**
     * A failure can never be confirmed if the job has no other node to go to. It then applies at once, unless this hook
     * already keeps a node offline.
     */
    private static boolean appliesWithoutConfirmation(Transaction transaction, String mom, String hook, long id) {
        return transaction
                        .state()
                        .job(id)
                        .filter(job -> StartRetryPolicy.isOnlyUsableMom(transaction, job, mom))
                        .isPresent()
                && transaction
                        .state()
                        .nodes()
                        .noneMatch(node -> OfflineReasons.on(node).reasons().containsKey(hook));
    }

    private void apply(String mom, HookReport report) {
        writer.execute(new ApplyHookReport(mom, report))
                .onSuccess(refused -> refused.forEach(why -> LOG.warn(
                        "Hook {} made a bad change to {}: {}",
                        report.hook(),
                        mom,
                        Text.excerpt(why, MAX_DETAIL_LENGTH))));
    }
}
