package org.partita.server.accounting;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobSpec;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Placement;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;

/** The accounting log's lines about one change to a job. */
record JobLines(String server, @Nullable Job before, Job after) {
    private static final String UNSET = "UNSET";

    List<String> lines(@Nullable EndedRun ended) {
        String id = JobIds.format(after, server);
        List<String> lines = new ArrayList<>();
        if (before == null ? !after.isSubjob() : !before.queue().equals(after.queue())) {
            lines.add(queued().line('Q', id));
        } else if (after.activeRun().isPresent()
                && (before == null || before.activeRun().isEmpty())) {
            lines.add(started(after).add("resource_assigned", assigned()).line('S', id));
        } else if (before != null && !before.spec().equals(after.spec())) {
            LogText changes = altered(before.spec(), after.spec());
            if (!changes.isEmpty()) {
                lines.add(changes.line('a', id));
            }
        }
        if (after.isArray() && after.hasStarted() && before != null && !before.hasStarted()) {
            lines.add(started(after).line('S', id));
        }
        if (after.isDeleted() && (before == null || !before.isDeleted())) {
            lines.add(new LogText()
                    .add("requestor", after.deletedBy().orElseThrow())
                    .line('D', id));
        }
        if (ended != null) {
            lines.add(ended(ended).line(ended.requeued() ? 'R' : 'E', id));
        }
        after.outcome().filter(outcome -> before != null).ifPresent(outcome -> {
            if (after.isArray() && after.hasStarted()) {
                lines.add(ended(after, outcome).add("run_count", 0).line('E', id));
            } else if (outcome.isDropped()) {
                lines.add(LogText.prose('A', id, "Job " + after.comment()));
            }
        });
        return lines;
    }

    private LogText queued() {
        return described(after, after.state() instanceof JobState.Queued queued ? queued.eligibleAt() : 0)
                .add(
                        "depend",
                        after.dependencies().equals(Dependencies.NONE)
                                ? null
                                : after.dependencies().text(job -> JobIds.format(job, server)))
                .add(
                        "array_indices",
                        after.array() == null ? null : after.array().submitted().text())
                .add("Resource_List", after.request().resources());
    }

    private Resources assigned() {
        return Placement.takenBy(after.activeRun().orElseThrow().placement().parts())
                .sorted()
                .inKilobytes();
    }

    private static LogText described(Job job, long eligibleAt) {
        JobSpec spec = job.spec();
        return new LogText()
                .add("user", spec.owner().user())
                .add("group", spec.owner().group())
                .add("account", spec.account())
                .add("project", spec.project())
                .add("jobname", spec.name())
                .add("queue", job.queue())
                .add("ctime", job.submittedAt())
                .add("qtime", job.queuedAt())
                .add("etime", eligibleAt);
    }

    /** For a job that is on nodes, or an array that has begun. */
    private static LogText started(Job job) {
        return started(job, true);
    }

    private static LogText started(Job job, boolean withIndices) {
        JobArray array = job.array();
        LogText text = array != null
                ? described(job, job.queuedAt())
                        .add("start", array.beganAt())
                        .add("array_indices", withIndices ? array.submitted().text() : null)
                : job.activeRun()
                        .map(run -> described(job, run.eligibleAt())
                                .add("start", run.startedAt())
                                .add("exec_host", run.placement().execHost())
                                .add("exec_vnode", run.placement().execVnode()))
                        .orElseThrow();
        return text.add("Resource_List", job.request().resources());
    }

    private static LogText ended(Job job, Outcome outcome) {
        return started(job, false)
                .add("session", 0)
                .add("end", outcome.finishedAt())
                .add("Exit_status", outcome.exitStatus());
    }

    private static LogText ended(EndedRun ended) {
        return ended(ended.job(), ended.outcome())
                .add(
                        "resources_used",
                        ended.outcome()
                                .usage()
                                .asResources(ended.job().request().resources().amount(BuiltIn.NCPUS)))
                .add("run_count", ended.job().runCount());
    }

    private static LogText altered(JobSpec from, JobSpec to) {
        Map<String, String> old = alterable(from);
        Map<String, String> now = alterable(to);
        LogText text = new LogText();
        Stream.concat(now.keySet().stream(), old.keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(old.get(name), now.get(name)))
                .forEach(name -> text.add(name, now.getOrDefault(name, UNSET)));
        return text;
    }

    private static Map<String, String> alterable(JobSpec spec) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put(JobAttributes.NAME.name(), spec.name());
        values.put(JobAttributes.PROJECT.name(), spec.project());
        values.put(JobAttributes.PRIORITY.name(), Integer.toString(spec.priority()));
        Optional.ofNullable(spec.account()).ifPresent(account -> values.put(JobAttributes.ACCOUNT.name(), account));
        spec.request().resources().values().forEach((name, value) -> values.put("Resource_List." + name, value.text()));
        return values;
    }
}
