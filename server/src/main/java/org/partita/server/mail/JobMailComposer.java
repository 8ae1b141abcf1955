package org.partita.server.mail;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.core.mail.Mail;
import org.partita.core.state.Actor;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Size;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ChangeEntry;

/** Composes the mail for a change to a job, in PBS's wording. */
final class JobMailComposer {
    private JobMailComposer() {}

    static Stream<Mail> of(ChangeEntry entry, @Nullable Job before, Job job, String server) {
        Settings options = job.spec().options();
        String points = options.get(JobAttributes.MAIL_POINTS);
        if (job.isSubjob() && !points.contains("j")) {
            return Stream.empty();
        }
        return Stream.concat(deletionNotice(entry, before, job).stream(), progressNotice(entry, before, job).stream())
                .filter(notice -> notice.isRequestedBy(points))
                .map(notice -> {
                    String id = JobIds.format(job, server);
                    return notice.toMail(
                            options.list(JobAttributes.MAIL_USERS),
                            job.spec().owner(),
                            "PBS JOB " + id,
                            "PBS Job Id: " + id,
                            "Job Name:   " + job.spec().name());
                });
    }

    /**
     * A deletion is mailed when it is ordered, because only then is it known whether a person or the server ordered it.
     */
    private static Optional<MailNotice> deletionNotice(ChangeEntry entry, @Nullable Job before, Job job) {
        if (!job.isDeleted()
                || (before != null && before.isDeleted())
                || MailNotice.isByOwner(entry, job.spec().owner())) {
            return Optional.empty();
        }
        return entry.actor().equals(Actor.SERVER)
                ? MailNotice.of("a", "Aborted by PBS Server", comment(job))
                : MailNotice.of(
                        "a", "Job deleted at request of " + entry.actor().text());
    }

    private static Optional<MailNotice> progressNotice(ChangeEntry entry, @Nullable Job before, Job job) {
        if (job.isArray()
                ? before != null && !before.hasStarted() && job.hasStarted()
                : entry.action() == ChangeAction.STARTED) {
            return MailNotice.of("b", "Begun execution");
        }
        if (entry.action() == ChangeAction.REQUEUED && !job.needsScheduling()) {
            return MailNotice.of("a", "Not running", comment(job));
        }
        if (entry.action() != ChangeAction.FINISHED || !(job.state() instanceof JobState.Finished finished)) {
            return Optional.empty();
        }
        JobOutcome outcome = finished.outcome();
        if (outcome.exitStatus() == null) {
            return outcome.deletedBy() == null
                    ? MailNotice.of("a", "Aborted by PBS Server", comment(job))
                    : Optional.empty();
        }
        return job.isArray()
                ? MailNotice.of("e", "Execution terminated", "Exit_status=" + outcome.exitStatus())
                : Optional.of(endNotice(job, outcome, outcome.exitStatus()));
    }

    private static MailNotice endNotice(Job job, JobOutcome outcome, int exitStatus) {
        boolean aborted = exitStatus < 0 && outcome.deletedBy() == null;
        boolean undelivered = Boolean.FALSE.equals(outcome.stagedOut());
        ResourceUsage usage = outcome.usage();
        return new MailNotice(
                aborted || undelivered ? "ae" : "e",
                List.of(
                        aborted ? "Aborted by PBS Server" : "Execution terminated",
                        "Exit_status=" + exitStatus,
                        "resources_used.cput=" + new DurationValue(usage.cpuMillis() / 1000).text(),
                        "resources_used.mem="
                                + Size.kilobytesOf(usage.memBytes()).text(),
                        "resources_used.vmem="
                                + Size.kilobytesOf(usage.vmemBytes()).text(),
                        "resources_used.walltime=" + new DurationValue(usage.wallSeconds()).text(),
                        comment(job)));
    }

    private static String comment(Job job) {
        return job.comment() == null ? "" : "comment=" + job.comment();
    }
}
