package org.partita.server.machine;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Usage;
import org.partita.core.mail.Mail;
import org.partita.core.value.Size;
import org.partita.core.value.Span;

/** The mail that a change to a job calls for, in PBS's words. */
final class JobMail {
    private JobMail() {}

    static Stream<Mail> of(Entry entry, @Nullable Job before, Job job, String server) {
        Settings options = job.spec().options();
        String points = options.get(JobAttributes.MAIL_POINTS);
        if (job.isSubjob() && !points.contains("j")) {
            return Stream.empty();
        }
        return Stream.concat(deletion(entry, before, job).stream(), progress(entry, before, job).stream())
                .filter(notice -> notice.isAmong(points))
                .map(notice -> {
                    String id = JobIds.format(job, server);
                    return notice.to(
                            options.list(JobAttributes.MAIL_USERS),
                            job.spec().owner(),
                            "PBS JOB " + id,
                            "PBS Job Id: " + id,
                            "Job Name:   " + job.spec().name());
                });
    }

    /** It is told when it is ordered, since only then is it known whether a person or the server gave the order. */
    private static Optional<Notice> deletion(Entry entry, @Nullable Job before, Job job) {
        if (!job.isDeleted()
                || (before != null && before.isDeleted())
                || !Notice.isImposed(entry, job.spec().owner())) {
            return Optional.empty();
        }
        return entry.actor().equals(Entry.SERVER)
                ? Notice.of("a", "Aborted by PBS Server", comment(job))
                : Notice.of("a", "Job deleted at request of " + entry.actor());
    }

    private static Optional<Notice> progress(Entry entry, @Nullable Job before, Job job) {
        if (job.isArray()
                ? before != null && !before.hasStarted() && job.hasStarted()
                : entry.action() == Action.STARTED) {
            return Notice.of("b", "Begun execution");
        }
        if (entry.action() == Action.REQUEUED && !job.awaitsRoom()) {
            return Notice.of("a", "Not running", comment(job));
        }
        if (entry.action() != Action.FINISHED || !(job.state() instanceof JobState.Finished finished)) {
            return Optional.empty();
        }
        Outcome outcome = finished.outcome();
        if (outcome.exitStatus() == null) {
            return outcome.deletedBy() == null
                    ? Notice.of("a", "Aborted by PBS Server", comment(job))
                    : Optional.empty();
        }
        return job.isArray()
                ? Notice.of("e", "Execution terminated", "Exit_status=" + outcome.exitStatus())
                : Optional.of(end(job, outcome, outcome.exitStatus()));
    }

    private static Notice end(Job job, Outcome outcome, int exitStatus) {
        boolean aborted = exitStatus < 0 && outcome.deletedBy() == null;
        boolean undelivered = Boolean.FALSE.equals(outcome.stagedOut());
        Usage usage = outcome.usage();
        return new Notice(
                aborted || undelivered ? "ae" : "e",
                List.of(
                        aborted ? "Aborted by PBS Server" : "Execution terminated",
                        "Exit_status=" + exitStatus,
                        "resources_used.cput=" + new Span(usage.cpuMillis() / 1000).text(),
                        "resources_used.mem="
                                + Size.kilobytesOf(usage.memBytes()).text(),
                        "resources_used.vmem="
                                + Size.kilobytesOf(usage.vmemBytes()).text(),
                        "resources_used.walltime=" + new Span(usage.wallSeconds()).text(),
                        comment(job)));
    }

    private static String comment(Job job) {
        return job.comment() == null ? "" : "comment=" + job.comment();
    }
}
