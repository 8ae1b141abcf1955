package org.partita.sched.order;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.BudgetFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.ClusterState;
import org.partita.sched.view.PassContext;

/** Tracks what is left of each budget during one pass. */
public final class BudgetTracker {
    private final PassContext context;
    private final ClusterState state;
    private @Nullable Map<BudgetAccount.Key, Double> extraCharges;

    BudgetTracker(PassContext context) {
        this.context = context;
        state = context.state();
    }

    /** Returns why a budget forbids starting a job at this charge, or empty if none does. */
    public Optional<Reason> checkStart(Job job, ChargeBasis charge) {
        return shortfall(job, charge, true);
    }

    /** Returns why a job is sorted behind all others: it could not pay for any kind of node, even at a rate of 1. */
    Optional<Reason> demotionReason(Job job) {
        List<BudgetAccount> accounts = job.isPending() ? state.budgets().accountsOf(job) : List.of();
        if (accounts.isEmpty()
                || accounts.stream().allMatch(account -> account.budget().blocksJobsWhenSpent())) {
            return Optional.empty();
        }
        List<Optional<Reason>> shortfalls = context.resolver().prices(job).stream()
                .map(price -> shortfall(job, price.estimate(job.request()).atRate(1), false))
                .toList();
        return shortfalls.isEmpty() || shortfalls.contains(Optional.<Reason>empty())
                ? Optional.empty()
                : shortfalls.get(0);
    }

    public void recordStart(Job job, List<String> nodes) {
        for (BudgetAccount account : job.isPending() ? state.budgets().accountsOf(job) : List.<BudgetAccount>of()) {
            extraCharges()
                    .merge(
                            account.key(),
                            account.maxCost(state.catalog(), job.request(), context.chargeOn(job, nodes)),
                            Double::sum);
        }
    }

    private Optional<Reason> shortfall(Job job, ChargeBasis charge, boolean stopping) {
        return state.budgets().accountsOf(job).stream()
                .filter(account -> account.budget().blocksJobsWhenSpent() == stopping)
                .flatMap(account -> BudgetFit.shortfall(
                        state,
                        account,
                        job,
                        charge,
                        state.budgets().balance(account) - extraCharges().getOrDefault(account.key(), 0.0))
                        .stream())
                .findFirst();
    }

    /**
     * Returns, for each account, the cost of this pass's starts plus what running jobs have cost beyond the amount
     * reserved for them.
     */
    private Map<BudgetAccount.Key, Double> extraCharges() {
        if (extraCharges == null) {
            extraCharges = state.budgets().overruns(context.now());
        }
        return extraCharges;
    }
}
