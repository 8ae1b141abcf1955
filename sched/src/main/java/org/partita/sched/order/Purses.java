package org.partita.sched.order;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.BudgetFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Purse;
import org.partita.sched.view.Board;

/** What is left of each budget as a pass goes on. */
public final class Purses {
    private final Board board;
    private final ClusterState state;
    private @Nullable Map<Purse.Key, Double> beyondHolds;

    Purses(Board board) {
        this.board = board;
        state = board.state();
    }

    /** Why a job may not start at this charge. */
    public Optional<Reason> stop(Job job, ChargeBasis charge) {
        return lack(job, charge, true);
    }

    /** Why a job goes behind all others: it could not pay for any kind of node, even at a rate of 1. */
    Optional<Reason> demote(Job job) {
        if (!job.isPending()
                || state.budgets().of(job).stream()
                        .allMatch(purse -> purse.budget().stopsJobs())) {
            return Optional.empty();
        }
        List<Optional<Reason>> lacks = board.asks().prices(job).stream()
                .map(price -> lack(job, price.estimate(job.request()).atRate(1), false))
                .toList();
        return lacks.isEmpty() || lacks.contains(Optional.<Reason>empty()) ? Optional.empty() : lacks.get(0);
    }

    public void started(Job job, Supplier<ChargeBasis> charge) {
        for (Purse purse : job.isPending() ? state.budgets().of(job) : List.<Purse>of()) {
            beyondHolds().merge(purse.key(), purse.ceiling(state.catalog(), job.request(), charge.get()), Double::sum);
        }
    }

    private Optional<Reason> lack(Job job, ChargeBasis charge, boolean stopping) {
        return state.budgets().of(job).stream()
                .filter(purse -> purse.budget().stopsJobs() == stopping)
                .flatMap(purse -> BudgetFit.lack(
                        state,
                        purse,
                        job,
                        charge,
                        state.budgets().balance(purse) - beyondHolds().getOrDefault(purse.key(), 0.0))
                        .stream())
                .findFirst();
    }

    /** What this pass has started, and what running jobs have cost beyond what is held for them. */
    private Map<Purse.Key, Double> beyondHolds() {
        if (beyondHolds == null) {
            beyondHolds = state.budgets().overruns(board.now());
        }
        return beyondHolds;
    }
}
