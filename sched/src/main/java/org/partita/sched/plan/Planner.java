package org.partita.sched.plan;

import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.wire.FromSched;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Board;
import org.partita.sched.view.View;

/** Decides what to start. It does no I/O and reads no clock, and leaves the view as it found it. */
public final class Planner {
    private Planner() {}

    /**
     * Runs one pass, and explains why the other jobs wait.
     *
     * @param now seconds since 1970
     * @param outOfTime is asked before each job; once it says yes, the pass ends with what it has
     */
    public static Decision plan(View view, List<Gate> gates, long now, BooleanSupplier outOfTime) {
        try (Pass pass = Pass.of(view.board(now), gates)) {
            pass.runUntil(turn -> outOfTime.getAsBoolean());
            return pass.decision();
        }
    }

    /** What a pass asks of the server. */
    public record Moves(List<FromSched.Start> starts, Lent lent) {}

    /** The same pass without the explanations. */
    public static Moves moves(Board board) {
        try (Pass pass = Pass.of(board, List.of())) {
            pass.runUntil(turn -> pass.isHalted());
            return new Moves(pass.sketch().starts(), pass.lent());
        }
    }

    /** Where and when a job that has yet to start is planned to run. */
    public record Booking(Job job, Placement placement, Window window) {}

    /** The top jobs of a pass, and the jobs that it would start ahead of the last of them. */
    public static List<Booking> bookings(Board board) {
        try (Pass pass = Pass.of(board, List.of())) {
            pass.runUntil(turn -> pass.hasAllTopJobs());
            Stream<Booking> starting = pass.sketch().starts().stream()
                    .flatMap(start -> board
                            .state()
                            .jobOrSubjob(start.job())
                            .map(job -> new Booking(
                                    job,
                                    new Placement(NodeFit.parts(board.state(), job.request(), start.nodes())),
                                    new Window(
                                            board.now() + 1,
                                            board.now()
                                                    + 2
                                                    + Objects.requireNonNullElse(
                                                            start.walltime(),
                                                            job.request().longestSeconds()))))
                            .stream());
            Stream<Booking> top = pass.sketch().booked().stream()
                    .map(booked -> new Booking(
                            booked.turn().job(),
                            booked.slot().assignment().placement(),
                            booked.slot().window()));
            return Stream.concat(starting, top)
                    .filter(booking -> booking.job().isPending())
                    .toList();
        }
    }
}
