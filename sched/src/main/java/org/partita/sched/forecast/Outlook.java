package org.partita.sched.forecast;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.sched.order.Turn;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.plan.Pass;
import org.partita.sched.timeline.Claims;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Tenure;
import org.partita.sched.view.Board;

/** The timeline as it would be if every job ahead of one were planned, each for its whole walltime. */
final class Outlook implements AutoCloseable {
    private static final int MOST_JOBS_PLANNED = 500;
    private static final int MOST_JOBS_NAMED = 5;

    private final Board board;
    private final Pass pass;

    /** Jobs ahead that there was no time to plan: one, or the rest of an array. */
    private record Unplanned(Turn turn, int count) {}

    private final List<Unplanned> unplanned = new ArrayList<>();

    Outlook(Board board, Job job, BooleanSupplier outOfTime) {
        this.board = board;
        pass = Pass.booksAll(board);
        pass.runUntil(turn -> turn.job().id() == job.id()
                || pass.sketch().booked().size() >= MOST_JOBS_PLANNED
                || outOfTime.getAsBoolean());
        pass.skipUntil(turn -> turn.job().id() == job.id(), (turn, count) -> unplanned.add(new Unplanned(turn, count)));
    }

    static Forecast.Estimate estimate(Board board, EarliestFit.Slot slot) {
        if (slot.startIsKnown()) {
            return new Forecast.Estimate(board.startOf(slot), false, List.of(), null);
        }
        Claims own = slot.assignment().claims();
        List<Long> endless = board.timeline().byEnd().stream()
                .filter(span -> !span.endIsKnown()
                        && span.window().until() <= slot.window().from())
                .sorted(Comparator.comparing(span -> !span.claims().meet(own)))
                .map(Span::job)
                .distinct()
                .limit(MOST_JOBS_NAMED)
                .toList();
        return new Forecast.Estimate(null, false, endless, null);
    }

    Forecast.Estimate estimate(Job job) {
        Turn turn = pass.turnOf(job).orElseThrow();
        Optional<Reason> stuck = pass.forecloses(turn);
        EarliestFit.Slot slot = stuck.isPresent() ? null : pass.earliest(turn).orElse(null);
        if (stuck.equals(Optional.of(Obstacle.AWAITS_LOAN.reason()))) {
            return new Forecast.Estimate(
                    null, false, List.of(), "it depends on when other partitions have idle nodes to lend");
        }
        if (slot == null) {
            return new Forecast.Estimate(
                    null,
                    false,
                    List.of(),
                    "no end of a job will let it start: "
                            + stuck.or(turn.ask().demand()::overLimit)
                                    .map(Reason::text)
                                    .orElse("no time suits it"));
        }
        Forecast.Estimate planned = estimate(board, slot);
        return unplanned.isEmpty() || planned.at() == null ? planned : afterUnplanned(planned.at());
    }

    OptionalLong startOf(Job changed) {
        Long at = unplanned.isEmpty() ? estimate(changed).at() : null;
        return at == null ? OptionalLong.empty() : OptionalLong.of(at);
    }

    @Override
    public void close() {
        pass.close();
    }

    /** As if they kept every usable CPU busy. */
    private Forecast.Estimate afterUnplanned(long from) {
        List<Long> endless = unplanned.stream()
                .map(Unplanned::turn)
                .filter(turn -> !turn.ask().length().known())
                .map(turn -> turn.job().id())
                .limit(MOST_JOBS_NAMED)
                .toList();
        double work = unplanned.stream()
                .mapToDouble(ahead -> ahead.count()
                        * (double) ahead.turn().ask().length().seconds()
                        * (double) ahead.turn().job().request().resources().amount(BuiltIn.NCPUS))
                .sum();
        double cpus = board.timeline().fleet().berths().stream()
                .filter(berth -> berth.isUsable()
                        && berth.tenure().equals(Tenure.OWN)
                        && board.sched().partitions().contains(berth.node().partition()))
                .mapToDouble(berth -> (double) berth.available().amount(BuiltIn.NCPUS))
                .sum();
        return new Forecast.Estimate(
                endless.isEmpty()
                        ? Long.valueOf(from + (long) Math.min((double) Request.FIVE_YEARS, work / Math.max(1, cpus)))
                        : null,
                true,
                endless,
                null);
    }
}
