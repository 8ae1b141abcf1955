package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.partita.core.fit.ChargeRule;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.NodePrice;
import org.partita.core.fit.Reason;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.sched.order.Purses;
import org.partita.sched.order.Turn;
import org.partita.sched.view.Board;

/**
 * Keeps a job to the nodes and the walltime that its budgets can pay for. What a job is charged depends on where it lands, so each kind
 * of node is judged by an estimate, and where that can be wrong, the place that the job would get now has the last word.
 */
record Thrift(Board board, Purses purses, Sketch sketch) {
    /**
     * What a job can afford.
     *
     * @param turn empty if no nodes that it can pay for could hold it
     * @param lack why it cannot have every node
     */
    record Means(Optional<Turn> turn, Optional<Reason> lack) {}

    Means of(Turn turn) {
        Job job = turn.job();
        Means unhindered = new Means(Optional.of(turn), Optional.empty());
        if (!job.isPending()
                || board.state().budgets().of(job).stream()
                        .noneMatch(purse -> purse.budget().stopsJobs())) {
            return unhindered;
        }
        if (turn.ask().reservation().isPresent()) {
            return inReservation(turn);
        }
        Job shortest = job.withRequest(job.request().shortest());
        List<NodePrice> prices = board.asks().prices(job);
        List<NodePrice> affordable = new ArrayList<>();
        Optional<Reason> lack = Optional.empty();
        for (NodePrice price : prices) {
            Optional<Reason> stop = purses.stop(shortest, price.estimate(job.request()));
            if (stop.isEmpty()) {
                affordable.add(price);
            } else if (lack.isEmpty()) {
                lack = stop;
            }
        }
        if (lack.isPresent()
                && !job.request().shrinksToFit()
                && chargeNow(turn)
                        .filter(charge -> purses.stop(job, charge).isEmpty())
                        .isPresent()) {
            return unhindered;
        }
        Optional<Turn> kept = lack.isEmpty()
                ? Optional.of(turn.asking(shrunk(job, estimates(job, prices)), turn.ask()))
                : keptTo(turn, affordable);
        Optional<Reason> excess = prices.stream().allMatch(price -> price.isSharedBy(job.request()))
                ? Optional.empty()
                : kept.flatMap(this::lackNow);
        // Whole nodes of several kinds can cost more than those of any one kind.
        return excess.isEmpty()
                ? new Means(kept, lack)
                : new Means(
                        affordable.stream()
                                .flatMap(price -> keptTo(turn, List.of(price)).stream())
                                .filter(narrow -> lackNow(narrow).isEmpty())
                                .findFirst(),
                        excess);
    }

    /** What a job would be charged on these nodes. */
    ChargeBasis chargeOn(Job job, List<String> nodes) {
        ClusterState state = board.state();
        List<Placement.Part> parts = NodeFit.parts(state, Scheduled.request(state, job), nodes);
        return ChargeRule.forJob(state, job, parts).chargedFor();
    }

    /** No estimate knows how much of a job its reservation has paid for, and the job has few nodes to choose from. */
    private Means inReservation(Turn turn) {
        Turn shortened = turn.asking(shrunk(turn.job(), chargeNow(turn).stream().toList()), turn.ask());
        Optional<Reason> lack = lackNow(shortened);
        return new Means(lack.isEmpty() ? Optional.of(shortened) : Optional.empty(), lack);
    }

    private Optional<Turn> keptTo(Turn turn, List<NodePrice> prices) {
        return prices.isEmpty()
                ? Optional.empty()
                : board.asks()
                        .atPrices(turn.job(), Set.copyOf(prices))
                        .map(ask -> turn.asking(shrunk(turn.job(), estimates(turn.job(), prices)), ask));
    }

    private Optional<Reason> lackNow(Turn turn) {
        Request request = turn.job().request();
        // A job that was requeued still has the walltime of its last run.
        Job longest = request.shrinksToFit()
                ? turn.job()
                        .withRequest(request.withWalltime(request.resources().amount(BuiltIn.MAX_WALLTIME)))
                : turn.job();
        return chargeNow(turn).flatMap(charge -> purses.stop(longest, charge));
    }

    /** Empty if the job does not fit now. */
    private Optional<ChargeBasis> chargeNow(Turn turn) {
        return sketch.fit(turn.ask(), turn.job())
                .or(() -> turn.ask().onLoan().flatMap(ask -> sketch.fit(ask, turn.job())))
                .map(fit -> chargeOn(turn.job(), fit.assignment().nodes()));
    }

    private static List<ChargeBasis> estimates(Job job, List<NodePrice> prices) {
        return job.request().shrinksToFit()
                ? prices.stream().map(price -> price.estimate(job.request())).toList()
                : List.of();
    }

    /** One that shrinks to fit gets no more walltime than it can pay for at the highest of some charges. */
    private Job shrunk(Job job, List<ChargeBasis> charges) {
        Request request = job.request();
        if (!request.shrinksToFit()) {
            return job;
        }
        long low = request.seconds(BuiltIn.MIN_WALLTIME).orElseThrow();
        long high = request.seconds(BuiltIn.MAX_WALLTIME).orElse(Request.FIVE_YEARS);
        while (low < high) {
            long middle = high - (high - low) / 2;
            Job tried = job.withRequest(request.withWalltime(middle));
            if (charges.stream().allMatch(charge -> purses.stop(tried, charge).isEmpty())) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return job.withRequest(request.withMaxWalltime(low));
    }
}
