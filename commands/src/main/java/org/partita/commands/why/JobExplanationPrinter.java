package org.partita.commands.why;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.SectionPrinter;
import org.partita.commands.layout.SentenceFormat;
import org.partita.core.api.JobExplanation;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.job.JobIds;
import org.partita.core.value.DurationValue;

/** Prints in plain words why a job waits and when it should start. */
public final class JobExplanationPrinter {
    private final JobExplanation job;
    private final SectionPrinter sections;
    private final String server;
    private final ZoneId zone;

    private JobExplanationPrinter(CommandContext context, JobExplanation job) {
        this.job = job;
        sections = new SectionPrinter(context.out());
        server = context.server().serverName();
        zone = context.zone();
    }

    public static void print(CommandContext context, JobExplanation job) {
        new JobExplanationPrinter(context, job).print();
    }

    private void print() {
        sections.print(
                "Job", job.id() == null ? "not submitted; it would be accepted" : job.id() + " " + describeState());
        sections.print("Queue", job.queue() + (job.partition() == null ? "" : ", in partition " + job.partition()));
        sections.print("Scheduler", Objects.requireNonNullElse(job.scheduler(), "none"));
        if (!job.borrowedFrom().isEmpty()) {
            sections.print(
                    "Loan",
                    List.of(
                            "It runs on nodes of partition " + String.join(" and ", job.borrowedFrom()),
                            "If their owners need them, it is requeued and starts afresh"));
        }
        Reason standstill = job.standstill();
        if (standstill != null) {
            sections.print("Waits", describe(standstill));
        }
        JobForecast forecast = job.forecast();
        Reason reason = standstill != null || forecast == null ? standstill : forecast.reason();
        // After the reason, a comment may say what last happened to the job, such as a failed start.
        boolean saysMore = job.comment().contains("; ")
                && (reason == null || !job.comment().equals(reason.comment()));
        if (saysMore || (standstill == null && forecast == null)) {
            sections.print("Comment", job.comment());
        }
        if (forecast != null) {
            print(forecast);
            return;
        }
        Long reservationStart = job.reservationStart();
        if (reservationStart != null) {
            sections.print(
                    "Start",
                    List.of(describeTime(reservationStart), "Its reservation starts then, and runs the jobs that fit"));
        }
        if (job.noForecast() != null) {
            sections.print("Start", "unknown: " + job.noForecast());
        }
    }

    private String describeState() {
        return switch (job.state()) {
            case 'Q' -> "is queued";
            case 'H' -> "is held";
            case 'W' -> "waits for its start time";
            case 'S' ->
                job.forecast() == null && job.noForecast() == null && job.standstill() == null
                        ? "is suspended"
                        : "is suspended, and waits to resume";
            case 'B' -> "has begun";
            case 'E' -> "is ending";
            case 'F', 'X' -> "has finished";
            default -> "is running";
        };
    }

    private void print(JobForecast forecast) {
        if (job.standstill() != null) {
            sections.out().line("\nApart from that:");
        }
        List<String> place = new ArrayList<>();
        place.add(forecast.position() + " of " + forecast.waiting() + " in line"
                + (forecast.isTopJob() ? "; it is a top job, which no later job may delay" : ""));
        forecast.terms().forEach(term -> place.add("  " + term.name() + ": " + term.value()));
        sections.print("Place", place);
        sections.print("Blocked", describeBlockers(forecast));
        sections.print(
                "Nodes",
                forecast.nodes().stream().map(JobExplanationPrinter::describe).toList());
        sections.print(
                "Loan",
                Stream.ofNullable(forecast.borrowing())
                        .map(JobExplanationPrinter::describe)
                        .toList());
        sections.print("Start", describeStart(forecast.start()));
        sections.print("Sooner", forecast.advice().stream().map(this::describe).toList());
    }

    private List<String> describeBlockers(JobForecast forecast) {
        Reason reason = forecast.reason();
        if (reason == null) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(describe(reason));
        List<Long> delayed = Stream.concat(
                        reason instanceof Reason.DelaysTopJob conflict ? Stream.of(conflict.topJob()) : Stream.empty(),
                        forecast.topJobs().stream())
                .distinct()
                .toList();
        if (!delayed.isEmpty()) {
            lines.add("Starting it now would delay top " + formatJobIds(delayed));
        }
        return lines;
    }

    private List<String> describe(Reason reason) {
        if (reason instanceof Reason.Never never) {
            List<String> lines = new ArrayList<>(
                    never.cause() instanceof Reason.Insufficient lack
                            ? List.of(
                                    lack.text(),
                                    "It asks for " + lack.requested().text() + ", and could get at most "
                                            + lack.total().text())
                            : describe(never.cause()));
            lines.add("It can never run as it is, even with no other job there");
            return lines;
        }
        if (reason instanceof Reason.Insufficient lack) {
            return List.of(
                    reason.text(),
                    "It asks for " + lack.requested().text() + ", with "
                            + lack.available().text() + " free of "
                            + lack.total().text());
        }
        if (reason instanceof Reason.DelaysReservation conflict) {
            return List.of(
                    reason.text(), "Reservation " + conflict.reservation() + " needs the nodes before it would end");
        }
        if (reason instanceof Reason.OverLimit limit) {
            return List.of(reason.text(), "The limit is " + limit.quota().describe(limit.inUse()));
        }
        if (reason instanceof Reason.OnHold hold && job.id() != null) {
            return List.of(
                    reason.text(), "To release it: qrls -h " + hold.holds().text() + " " + job.id());
        }
        return List.of(reason.text());
    }

    private static String describe(JobForecast.NodeCount nodes) {
        String finding = switch (nodes.verdict()) {
            case OTHER_QUEUE -> "not open to its queue";
            case FAILED_TO_START -> "could not start it, and left out for a while";
            case NO_ACCESS -> "kept for other users, groups or projects";
            case LACKS -> "without the " + nodes.resource() + " that it asks for, even when idle";
            case UNAVAILABLE -> "down, offline or above $max_load";
            case ASLEEP -> "asleep";
            case BUSY -> "with too little " + nodes.resource() + " free";
            case EXCLUSIVE -> "in use, where it or the other job will not share";
            case BOOKED -> "free now, but booked from before it would end";
            case FREE -> "with room for a chunk of it";
        };
        return SentenceFormat.count(nodes.count(), "node") + " " + finding;
    }

    private static String describe(JobForecast.Borrowing borrowing) {
        Reason barred = borrowing.barred();
        if (barred != null) {
            return "It cannot use other partitions' nodes. " + barred.text();
        }
        return borrowing.onOffer() == 0
                ? "It may borrow, but no partition has a node to spare"
                : "It may borrow, but " + SentenceFormat.count(borrowing.onOffer(), "node")
                        + " on offer cannot serve it now";
    }

    private List<String> describeStart(JobForecast.StartEstimate start) {
        Long at = start.at();
        if (at == null) {
            return List.of("unknown: "
                    + (start.jobsWithoutWalltime().isEmpty()
                            ? Objects.requireNonNullElse(start.whyUnknown(), "it depends on jobs that gave no walltime")
                            : "it depends on " + formatJobIds(start.jobsWithoutWalltime())
                                    + ", which gave no walltime or is suspended"));
        }
        if (isNow(at)) {
            return List.of("now");
        }
        return List.of(
                describeTime(at),
                start.rough()
                        ? "This is rough: too many jobs are ahead to plan each"
                        : "This holds if jobs use all of their walltime, and no new one goes ahead");
    }

    private String describe(JobForecast.Advice advice) {
        Long at = advice.startsAt();
        return "with " + advice.change() + " it would start " + (at == null ? "sooner" : describeTime(at));
    }

    private String describeTime(long at) {
        return isNow(at)
                ? "now"
                : "in " + new DurationValue(at - job.at()).text() + ", at " + SentenceFormat.time(at, zone);
    }

    private boolean isNow(long at) {
        return at <= job.at();
    }

    private String formatJobIds(List<Long> numbers) {
        return numbers.stream()
                .map(number -> JobIds.format(number, server))
                .collect(Collectors.joining(", ", numbers.size() == 1 ? "job " : "jobs ", ""));
    }
}
