package org.partita.sched.order;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.fit.BudgetFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Purse;

/** What is left of each budget as a pass goes on. */
public final class Purses {
    private final ClusterState state;
    private final Map<Purse.Key, Double> heldByPass = new HashMap<>();

    Purses(ClusterState state) {
        this.state = state;
    }

    /** Why a job may not start on nodes of this rate. */
    public Optional<Reason> stop(Job job, double rate) {
        return lack(job, rate, true);
    }

    /** Why a job goes behind all others. */
    Optional<Reason> demote(Job job) {
        return lack(job, 1, false);
    }

    public void started(Job job, List<String> nodes) {
        List<Purse> purses = job.isPending() ? state.budgets().of(job) : List.of();
        if (!purses.isEmpty()) {
            double rate = nodes.stream()
                    .mapToDouble(node -> state.node(node).orElseThrow().chargeRate())
                    .max()
                    .orElse(1);
            purses.forEach(purse -> heldByPass.merge(
                    purse.key(), rate * purse.budget().ceiling(state.catalog(), job.request()), Double::sum));
        }
    }

    private Optional<Reason> lack(Job job, double rate, boolean stopping) {
        if (!job.isPending() || state.budgets().isEmpty()) {
            return Optional.empty();
        }
        return state.budgets().of(job).stream()
                .filter(purse -> purse.budget().stopsJobs() == stopping)
                .flatMap(purse -> BudgetFit.lack(
                        state,
                        purse,
                        job,
                        rate,
                        state.budgets().balance(purse) - heldByPass.getOrDefault(purse.key(), 0.0))
                        .stream())
                .findFirst();
    }
}
