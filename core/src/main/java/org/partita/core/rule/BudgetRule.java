package org.partita.core.rule;

import java.util.Optional;
import org.partita.core.fit.BudgetFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.state.ClusterState;

/** Each blocking budget must be able to pay for a job. The planner tries only the nodes that the job can afford. */
final class BudgetRule implements StartRule {
    @Override
    public Optional<Reason> checkPlacement(ClusterState state, Job job, Placement placement, long now) {
        return state.budgets().accountsOf(job).stream()
                .filter(account -> account.budget().blocksJobsWhenSpent())
                .map(account -> BudgetFit.shortfall(
                        state,
                        account,
                        job,
                        placement.chargeBasis(),
                        state.budgets().balance(account)))
                .flatMap(Optional::stream)
                .findFirst();
    }

    @Override
    public Kind kind() {
        return Kind.PLANNED;
    }
}
