package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.rule.StartGate;
import org.partita.core.wire.FromSched;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.view.PassContext;
import org.partita.sched.view.SchedulerView;

/** Decides which jobs to start. It does no I/O, reads no clock and leaves the view unchanged. */
public final class Planner {
    private Planner() {}

    /**
     * Runs one pass, and explains why the other jobs wait.
     *
     * @param now seconds since 1970
     * @param outOfTime is checked before each job; once it returns true, the pass ends with what it has decided so far
     */
    public static PassResult plan(SchedulerView view, List<StartGate> gates, long now, BooleanSupplier outOfTime) {
        try (SchedulingPass pass = SchedulingPass.of(view.passContext(now), gates)) {
            pass.runUntil(candidate -> outOfTime.getAsBoolean());
            return pass.result();
        }
    }

    /** What a pass asks of the server. */
    public record Actions(List<FromSched.Start> starts, LendingDecision lending) {}

    /** Runs the same pass as {@link #plan}, without computing the explanations. */
    public static Actions planActions(PassContext context) {
        try (SchedulingPass pass = SchedulingPass.of(context, List.of())) {
            pass.runUntil(candidate -> pass.isHalted());
            return new Actions(pass.plan().starts(), pass.planLending());
        }
    }

    /** Where and when a job that has yet to start is planned to run. */
    public record Booking(Job job, Placement placement, TimeWindow window) {}

    /** The top jobs of a pass, and the jobs that it would start ahead of the last of them. */
    public static List<Booking> bookings(PassContext context) {
        try (SchedulingPass pass = SchedulingPass.of(context, List.of())) {
            pass.runUntil(candidate -> pass.hasAllTopJobs());
            List<Booking> bookings = new ArrayList<>();
            for (FromSched.Start start : pass.plan().starts()) {
                Job job = context.state().jobOrSubjob(start.job()).orElse(null);
                if (job != null && job.isPending()) {
                    long from = context.now() + 1;
                    long walltime = Objects.requireNonNullElse(
                            start.walltime(), job.request().walltimeOrDefault());
                    Placement placement =
                            new Placement(NodeFit.placeChunks(context.state(), job.request(), start.nodes()));
                    bookings.add(new Booking(job, placement, new TimeWindow(from, from + 1 + walltime)));
                }
            }
            for (TentativePlan.Booking top : pass.plan().booked()) {
                EarliestFit.TimeSlot slot = top.timeSlot();
                if (top.candidate().job().isPending()) {
                    bookings.add(
                            new Booking(top.candidate().job(), slot.assignment().placement(), slot.window()));
                }
            }
            return bookings;
        }
    }
}
