package org.partita.sched.plan;

import java.util.List;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.sched.order.Purses;
import org.partita.sched.order.Turn;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;

/** Keeps a job to the nodes and the walltime that its budgets can pay for. */
record Thrift(Board board, Purses purses) {
    /**
     * What a job can afford.
     *
     * @param turn empty if no nodes that it can pay for could hold it
     * @param lack why it cannot have every node
     */
    record Means(Optional<Turn> turn, Optional<Reason> lack) {}

    Means of(Turn turn) {
        Job job = turn.job();
        if (!job.isPending() || board.state().budgets().of(job).isEmpty()) {
            return new Means(Optional.of(turn), Optional.empty());
        }
        Job shortest = job.withRequest(job.request().shortest());
        List<Double> rates = board.asks().chargeRates(job);
        int affordable = (int) rates.stream()
                .takeWhile(rate -> purses.stop(shortest, rate).isEmpty())
                .count();
        Optional<Reason> lack =
                rates.stream().skip(affordable).findFirst().flatMap(rate -> purses.stop(shortest, rate));
        if (affordable == 0) {
            return new Means(lack.isEmpty() ? Optional.of(turn) : Optional.empty(), lack);
        }
        double dearest = rates.get(affordable - 1);
        Optional<Ask> ask =
                lack.isEmpty() ? Optional.of(turn.ask()) : board.asks().upToRate(job, dearest);
        return new Means(ask.map(found -> turn.asking(shrunk(job, dearest), found)), lack);
    }

    /** One that shrinks to fit gets no more walltime than it can pay for. */
    private Job shrunk(Job job, double rate) {
        Request request = job.request();
        if (!request.shrinksToFit()) {
            return job;
        }
        long low = request.seconds(BuiltIn.MIN_WALLTIME).orElseThrow();
        long high = request.seconds(BuiltIn.MAX_WALLTIME).orElse(Request.FIVE_YEARS);
        while (low < high) {
            long middle = high - (high - low) / 2;
            if (purses.stop(job.withRequest(request.withWalltime(middle)), rate).isEmpty()) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return job.withRequest(request.withMaxWalltime(low));
    }
}
