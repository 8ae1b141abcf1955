package org.partita.server.link;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.OfflineMarks;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.value.Text;
import org.partita.core.wire.FromMom.HookFailure;
import org.partita.core.wire.FromMom.HookReport;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.StartRetry;
import org.partita.server.machine.node.HookReported;
import org.partita.server.writer.Writer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes what moms say of their hooks. A hook that fails on a job may do so because of the job, which would then take one
 * node after another offline. So its fail_action waits until the job has started elsewhere, and without that proof a job
 * costs one node at most. None of this is stored.
 */
final class HookReports {
    private static final Logger LOG = LoggerFactory.getLogger(HookReports.class);
    private static final int MAX_DETAIL_LENGTH = 500;

    /** A job's hook may not run again for long, so it is the time that ends the alert. */
    private static final long JOB_FAILURES_MATTER_SECONDS = 600;

    private record Trouble(HookEvent event, String detail, long until) {}

    private final Writer writer;

    /** By mom and hook, the latest failure. */
    private final Map<String, Map<String, Trouble>> troubles = new HashMap<>();

    /** By job and mom, the failures at execjob_begin that await proof. */
    private final Map<Long, Map<String, HookReport>> unproven = new HashMap<>();

    /** By job or array, the mom that a failure at its execjob_end has taken offline. */
    private final Map<Long, String> costs = new HashMap<>();

    HookReports(Writer writer) {
        this.writer = writer;
    }

    void reported(String mom, HookReport report) {
        HookFailure failure = report.failure();
        Map<String, Trouble> ofMom = troubles.computeIfAbsent(mom, absent -> new TreeMap<>());
        if (failure == null) {
            ofMom.remove(report.hook());
            apply(mom, report);
            return;
        }
        Long job = failure.job();
        long until = job == null ? Long.MAX_VALUE : writer.now() + JOB_FAILURES_MATTER_SECONDS;
        String detail = "hook " + report.hook() + " " + Text.excerpt(failure.detail(), MAX_DETAIL_LENGTH);
        ofMom.put(report.hook(), new Trouble(failure.event(), detail, until));
        // Only a check that has run well can bring the node back.
        if (report.offline() == null) {
            return;
        }
        if (job == null) {
            apply(mom, report);
        } else if (failure.event() == HookEvent.EXECJOB_BEGIN) {
            unproven.computeIfAbsent(job, absent -> new HashMap<>()).put(mom, report);
            writer.execute(step -> standsWithoutProof(step, mom, report.hook(), job)
                    ? new HookReported(mom, report).decide(step)
                    : List.<String>of());
        } else if (costs.computeIfAbsent(JobIds.numberOf(job), absent -> mom).equals(mom)) {
            apply(mom, report);
        }
    }

    /** The job has got past its hooks, so it was not what made them fail on the moms that it keeps away from. */
    void started(Job job) {
        Map<String, HookReport> earlier = unproven.remove(job.id());
        if (earlier != null) {
            earlier.keySet().retainAll(job.failedStarts().avoided());
            earlier.forEach(this::apply);
        }
    }

    /** By mom, the hooks that fail there. A node that has left service has an alert of its own. */
    Map<String, String> failing() {
        unproven.keySet().removeIf(job -> writer.view().job(job).isEmpty());
        costs.keySet().removeIf(job -> writer.view().job(job).isEmpty());
        troubles.keySet().removeIf(mom -> writer.view().node(mom).isEmpty());
        Map<String, String> failing = new HashMap<>();
        troubles.forEach((mom, hooks) -> {
            hooks.entrySet().removeIf(each -> !lasts(each.getKey(), each.getValue()));
            if (!writer.view().node(mom).orElseThrow().isOffline()) {
                hooks.values().forEach(trouble -> failing.merge(mom, trouble.detail(), (a, b) -> a + "; " + b));
            }
        });
        return failing;
    }

    private boolean lasts(String name, Trouble trouble) {
        return writer.now() < trouble.until()
                && writer.view()
                        .find(Kind.HOOK, name)
                        .filter(hook -> ((Hook) hook).events().contains(trouble.event()))
                        .isPresent();
    }

    /** No proof can come for a job that has nowhere else to go. */
    private static boolean standsWithoutProof(Step step, String mom, String hook, long id) {
        return step.state()
                        .job(id)
                        .filter(job -> StartRetry.isOnlyChance(step, job, mom))
                        .isPresent()
                && step.state()
                        .nodes()
                        .noneMatch(node -> OfflineMarks.on(node).reasons().containsKey(hook));
    }

    private void apply(String mom, HookReport report) {
        writer.execute(new HookReported(mom, report))
                .onSuccess(refused -> refused.forEach(why -> LOG.warn(
                        "Hook {} made a bad change to {}: {}",
                        report.hook(),
                        mom,
                        Text.excerpt(why, MAX_DETAIL_LENGTH))));
    }
}
