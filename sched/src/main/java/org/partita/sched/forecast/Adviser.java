package org.partita.sched.forecast;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.Offers;
import org.partita.core.job.Job;
import org.partita.core.request.Request;
import org.partita.core.value.Resources;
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
        long least = 1 + lastThat(size -> isTooSmall(variation.apply(size)), variation.least() - 1, variation.most());
        long soonest = least > variation.most() ? Long.MAX_VALUE : start(variation, least);
        if (soonest >= toBeat) {
            return Optional.empty();
        }
        long size = lastThat(
                tried -> !outOfTime.getAsBoolean() && start(variation, tried) <= soonest, least, variation.most());
        return Optional.of(new Forecast.Advice(variation.option(size), soonest));
    }

    /** Whether its queue would refuse it. */
    private boolean isTooSmall(Job changed) {
        Request request = changed.request();
        Resources asked = request.shortest().resources();
        return board.state().queueOf(job).leastResources(board.state().server()).values().entrySet().stream()
                .anyMatch(least ->
                        asked.has(least.getKey()) && !Offers.meets(asked.get(least.getKey()), least.getValue()));
    }

    /** The test is taken to hold at the first size, and never to hold again once it has failed. */
    private long lastThat(LongPredicate test, long first, long last) {
        long works = first;
        long fails = last + 1;
        while (fails - works > 1) {
            long middle = works + (fails - works) / 2;
            if (test.test(middle)) {
                works = middle;
            } else {
                fails = middle;
            }
        }
        return works;
    }

    private long start(Variation variation, long size) {
        return startOf.apply(variation.apply(size)).orElse(Long.MAX_VALUE);
    }
}
