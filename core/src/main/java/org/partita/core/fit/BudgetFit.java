package org.partita.core.fit;

import java.util.Optional;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.ClusterState;

/** Checks whether a budget account can pay for a job. */
public final class BudgetFit {
    /** Allows for floating-point rounding, since a job that costs exactly what is left must fit. */
    public static final double TOLERANCE = 1e-9;

    private BudgetFit() {}

    /** Returns a reason if one budget account, with {@code left} remaining, cannot pay for the job. */
    public static Optional<Reason> shortfall(
            ClusterState state, BudgetAccount budgetAccount, Job job, ChargeBasis charge, double left) {
        double cost = budgetAccount.maxCost(state.catalog(), job.request(), charge);
        double tolerance = TOLERANCE * budgetAccount.budget().term().allowance();
        boolean endless = !job.request().resources().has(BuiltInResources.WALLTIME)
                && !job.request().resources().has(BuiltInResources.MAX_WALLTIME);
        boolean lacks = cost == 0
                ? !budgetAccount.budget().blocksJobsWhenSpent() && left <= tolerance
                : cost > left + tolerance;
        return lacks
                ? Optional.of(new Reason.OverBudget(
                        budgetAccount.budget().name(),
                        budgetAccount.limitEntity(),
                        cost,
                        Math.max(0, left),
                        budgetAccount.budget().term().allowance(),
                        endless))
                : Optional.empty();
    }
}
