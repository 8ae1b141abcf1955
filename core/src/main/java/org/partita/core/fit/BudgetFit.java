package org.partita.core.fit;

import java.util.Optional;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Purse;

/** Whether a job's budgets can pay for it. */
public final class BudgetFit {
    /** Sums of decimal fractions are not exact, and a job that takes just what is left must fit. */
    public static final double SLACK = 1e-9;

    private BudgetFit() {}

    /** Why a job may not start at this charge. */
    public static Optional<Reason> check(ClusterState state, Job job, ChargeBasis charge) {
        return state.budgets().of(job).stream()
                .filter(purse -> purse.budget().stopsJobs())
                .flatMap(
                        purse -> lack(state, purse, job, charge, state.budgets().balance(purse)).stream())
                .findFirst();
    }

    /** Why one purse, with so much left, cannot pay for it. */
    public static Optional<Reason> lack(ClusterState state, Purse purse, Job job, ChargeBasis charge, double left) {
        double cost = purse.ceiling(state.catalog(), job.request(), charge);
        double slack = SLACK * purse.budget().term().allowance();
        boolean endless = !job.request().resources().has(BuiltIn.WALLTIME)
                && !job.request().resources().has(BuiltIn.MAX_WALLTIME);
        boolean lacks = cost == 0 ? !purse.budget().stopsJobs() && left <= slack : cost > left + slack;
        return lacks
                ? Optional.of(new Reason.OverBudget(
                        purse.budget().name(),
                        purse.holder(),
                        cost,
                        Math.max(0, left),
                        purse.budget().term().allowance(),
                        endless))
                : Optional.empty();
    }
}
