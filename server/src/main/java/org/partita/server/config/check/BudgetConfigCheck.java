package org.partita.server.config.check;

import static org.partita.server.config.check.Findings.qmgrSet;

import java.util.List;
import java.util.Set;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;

/** Finds budgets that have no effect, or that would block jobs unexpectedly. */
record BudgetConfigCheck(ClusterState view, QueueNodeMap queueNodes, Findings found) {
    void run() {
        List<Budget> budgets =
                view.all(ObjectKind.BUDGET).stream().map(Budget.class::cast).toList();
        budgets.forEach(this::checkBudget);
        budgets.stream().filter(BudgetConfigCheck::needsWalltimes).findFirst().ifPresent(this::checkDefaultWalltimes);
    }

    private void checkBudget(Budget budget) {

        if (budget.entities().isEmpty()) {
            found.warn(
                    budget, "it has no effect, since it has no user, group or project", qmgrSet(budget, "group=GROUP"));
        } else if (!budget.isInForce()) {
            found.warn(budget, "it has no effect, since it has no amount or percent", qmgrSet(budget, "amount=NUMBER"));
        } else if (budget.term().allowance() == 0
                && budget.settings().find(Budget.PERCENT).orElse(0.0) > 0) {
            found.warn(
                    budget,
                    "its allowance is 0, since the installed nodes cost nothing by its formula and their charge_rate",
                    qmgrSet(budget, "formula=FORMULA"));
        } else if (budget.entities().contains(Budget.NO_PROJECT.generic())
                && Set.of().equals(budget.term().projects())) {
            found.warn(
                    budget,
                    "all projects share one allowance, since none is named",
                    qmgrSet(budget, "projects=PROJECTS"));
        }
    }

    private static boolean needsWalltimes(Budget budget) {
        Set<String> terms = budget.settings().get(Budget.FORMULA).names();
        return budget.isInForce()
                && !budget.entities().isEmpty()
                && budget.blocksJobsWhenSpent()
                && (terms.contains(BuiltInResources.WALLTIME) || terms.contains(BuiltInResources.CPUT));
    }

    private void checkDefaultWalltimes(Budget budget) {
        for (Queue queue : queueNodes.queues()) {
            if (queue.is(Queue.Type.EXECUTION)
                    && queue.isEnabled()
                    && queueNodes.lowestChargeRate(queue) > 0
                    && !givesWalltime(queue.settings())
                    && !givesWalltime(view.server().settings())) {
                found.warn(
                        queue,
                        "it has no default walltime, and a job without one waits for ever under budget "
                                + budget.name(),
                        qmgrSet(queue, "resources_default.walltime=1:00:00"));
            }
        }
    }

    private static boolean givesWalltime(Settings settings) {
        return settings.resources(Queue.RESOURCES_DEFAULT).has(BuiltInResources.WALLTIME)
                || settings.resources(Queue.RESOURCES_MAX).has(BuiltInResources.WALLTIME);
    }
}
