package org.partita.server.accounting.record;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributeValues;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobSpec;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;

/** Formats the accounting log lines for one change to a job. */
record JobAccountingLines(String server, @Nullable Job before, Job after) {
    private static final String UNSET = "UNSET";

    List<String> lines(@Nullable EndedRun ended) {
        String id = JobIds.format(after, server);
        List<String> lines = new ArrayList<>();
        if (before == null ? !after.isSubjob() : !before.queue().equals(after.queue())) {
            lines.add(queuedFields().toLine('Q', id));
        } else if (after.activeRun().isPresent()
                && (before == null || before.activeRun().isEmpty())) {
            lines.add(startFields(after)
                    .add("resource_assigned", assignedResources())
                    .toLine('S', id));
        } else if (before != null && !before.spec().equals(after.spec())) {
            AccountingLineBuilder changes = alteredFields(before, after);
            if (!changes.isEmpty()) {
                lines.add(changes.toLine('a', id));
            }
        }
        if (after.isArray() && after.hasStarted() && before != null && !before.hasStarted()) {
            lines.add(startFields(after).toLine('S', id));
        }
        if (after.isDeleted() && (before == null || !before.isDeleted())) {
            lines.add(new AccountingLineBuilder()
                    .add("requestor", after.deletedBy().orElseThrow())
                    .toLine('D', id));
        }
        if (ended != null) {
            lines.add(endFields(ended).toLine(ended.requeued() ? 'R' : 'E', id));
        }
        after.outcome().filter(outcome -> before != null).ifPresent(outcome -> {
            if (after.isArray() && after.hasStarted()) {
                lines.add(endFields(after, outcome).add("run_count", 0).toLine('E', id));
            } else if (outcome.isDropped()) {
                lines.add(AccountingLineBuilder.freeTextLine('A', id, "Job " + after.comment()));
            }
        });
        return lines;
    }

    private AccountingLineBuilder queuedFields() {
        return commonFields(after, after.state() instanceof JobState.Queued queued ? queued.eligibleAt() : 0)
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

    private Resources assignedResources() {
        return Placement.takenBy(after.activeRun().orElseThrow().placement().parts())
                .sorted()
                .inKilobytes();
    }

    private static AccountingLineBuilder commonFields(Job job, long eligibleAt) {
        JobSpec spec = job.spec();
        return new AccountingLineBuilder()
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

    /** The job must have an active run, or be an array that has begun. */
    private static AccountingLineBuilder startFields(Job job) {
        return startFields(job, true);
    }

    private static AccountingLineBuilder startFields(Job job, boolean withIndices) {
        JobArray array = job.array();
        AccountingLineBuilder text = array != null
                ? commonFields(job, job.queuedAt())
                        .add("start", array.beganAt())
                        .add("array_indices", withIndices ? array.submitted().text() : null)
                : job.activeRun()
                        .map(run -> commonFields(job, run.eligibleAt())
                                .add("start", run.startedAt())
                                .add("exec_host", run.placement().execHost())
                                .add("exec_vnode", run.placement().execVnode()))
                        .orElseThrow();
        return text.add("Resource_List", job.request().resources());
    }

    private static AccountingLineBuilder endFields(Job job, JobOutcome outcome) {
        return startFields(job, false)
                .add("session", 0)
                .add("end", outcome.finishedAt())
                .add("Exit_status", outcome.exitStatus());
    }

    private static AccountingLineBuilder endFields(EndedRun ended) {
        return endFields(ended.job(), ended.outcome())
                .add(
                        "resources_used",
                        ended.outcome()
                                .usage()
                                .asResources(ended.job().request().resources().amount(BuiltInResources.NCPUS)))
                .add("run_count", ended.job().runCount());
    }

    private static AccountingLineBuilder alteredFields(Job from, Job to) {
        Map<String, String> old = alterableValues(from);
        Map<String, String> now = alterableValues(to);
        AccountingLineBuilder text = new AccountingLineBuilder();
        Stream.concat(now.keySet().stream(), old.keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(old.get(name), now.get(name)))
                .forEach(name -> text.add(name, now.getOrDefault(name, UNSET)));
        return text;
    }

    private static Map<String, String> alterableValues(Job job) {
        Map<String, String> values = new JobAttributeValues(job.queue(), job.spec(), null)
                .texts(JobAttributes.NAME, JobAttributes.PROJECT, JobAttributes.PRIORITY, JobAttributes.ACCOUNT);
        job.request().resources().values().forEach((name, value) -> values.put("Resource_List." + name, value.text()));
        return values;
    }
}
