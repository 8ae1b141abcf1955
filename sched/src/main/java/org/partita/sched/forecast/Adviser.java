package org.partita.sched.forecast;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.partita.core.explain.Forecast;
import org.partita.core.job.Job;
import org.partita.sched.view.Board;

/** Tries smaller and looser versions of a job, and keeps of each kind the least change that starts it soonest. */
final class Adviser {
    private final Board board;
    private final Job job;
    private final Function<Job, OptionalLong> startOf;
    private final BooleanSupplier outOfTime;

    Adviser(Board board, Job job, Function<Job, OptionalLong> startOf, BooleanSupplier outOfTime) {
        this.board = board;
        this.job = job;
        this.startOf = startOf;
        this.outOfTime = outOfTime;
    }

    List<Forecast.Advice> advise(Forecast.Estimate asItIs) {
        long toBeat = asItIs.at() == null ? Long.MAX_VALUE : asItIs.at();
        if (!job.isPending() || startOf.apply(job).orElse(Long.MAX_VALUE) < toBeat) {
            return List.of();
        }
        return Variation.allOf(job, board.state().catalog()).stream()
                .filter(variation -> !outOfTime.getAsBoolean())
                .flatMap(variation -> best(variation, toBeat).stream())
                .toList();
    }

    /** A smaller job never starts later, so the largest that starts as soon as the smallest can be found by halving. */
    private Optional<Forecast.Advice> best(Variation variation, long toBeat) {
        long soonest = start(variation, variation.least());
        if (soonest >= toBeat) {
            return Optional.empty();
        }
        long works = variation.least();
        long fails = variation.most() + 1;
        while (fails - works > 1 && !outOfTime.getAsBoolean()) {
            long middle = works + (fails - works) / 2;
            if (start(variation, middle) <= soonest) {
                works = middle;
            } else {
                fails = middle;
            }
        }
        return Optional.of(new Forecast.Advice(variation.option(works), soonest));
    }

    private long start(Variation variation, long size) {
        return startOf.apply(variation.apply(size)).orElse(Long.MAX_VALUE);
    }
}
