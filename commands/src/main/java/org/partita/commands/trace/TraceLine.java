package org.partita.commands.trace;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.api.JobTrace;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.ResourceUsage;
import org.partita.core.state.Actor;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Size;

/**
 * One line of tracejob.
 *
 * @param source S for the server, L for a scheduler, M for a mom and A for accounting
 */
record TraceLine(long at, char source, String text) {

    /** Formats an event, in PBS's wording where PBS has the same event. */
    static List<TraceLine> of(JobTrace.Event event, boolean verbose) {
        JobTrace.JobAfterEvent job = event.job();
        String request = " at request of " + event.actor();
        if (job == null) {
            return List.of(new TraceLine(event.at(), 'S', "Job removed from history" + request));
        }
        String what = switch (event.action()) {
            case "submitted" -> "Job Queued" + request + ", owner = " + event.actor() + ", queue = " + job.queue();
            case "started" -> "Job Run" + request + " on exec_vnode " + job.execVnode();
            case "changed" -> "Job Modified" + request;
            case "moved" -> "Job moved to " + job.queue() + request;
            case "routed" -> "Job routed to " + job.queue();
            case "held", "released" -> "Job " + event.action() + request + ", Hold_Types = " + job.holds();
            case "became_due" -> "Execution_Time has come";
            case "finished" -> "Job ended";
            case "requeued" -> "Job is back in " + job.queue();
            default -> "Job " + event.action().replace('_', ' ') + request;
        };
        Actor actor = Actor.parse(event.actor());
        char source = actor instanceof Actor.BySched ? 'L' : actor instanceof Actor.ByMom ? 'M' : 'S';
        List<TraceLine> lines = new ArrayList<>();
        lines.add(new TraceLine(
                event.at(),
                source,
                what
                        + (job.comment() == null ? "" : ": " + job.comment())
                        + (verbose
                                ? " [state " + job.state() + ", queue " + job.queue() + ", run_count " + job.runCount()
                                        + "]"
                                : "")));
        JobOutcome outcome = job.outcome();
        if (outcome != null && outcome.exitStatus() != null) {
            String result = result(outcome);
            lines.add(new TraceLine(event.at(), 'S', result));
            lines.add(new TraceLine(
                    event.at(),
                    'A',
                    "queue=" + job.queue() + " start=" + job.startedAt() + " exec_vnode=" + job.execVnode() + " end="
                            + outcome.finishedAt() + " " + result + " run_count=" + job.runCount()));
        }
        return lines;
    }

    private static String result(JobOutcome outcome) {
        ResourceUsage used = outcome.usage();
        return "Exit_status=%s resources_used.cput=%s resources_used.mem=%s resources_used.vmem=%s resources_used.walltime=%s"
                .formatted(
                        outcome.exitStatus(),
                        new DurationValue(used.cpuMillis() / 1000).text(),
                        Size.kilobytesOf(used.memBytes()).text(),
                        Size.kilobytesOf(used.vmemBytes()).text(),
                        new DurationValue(used.wallSeconds()).text());
    }
}
