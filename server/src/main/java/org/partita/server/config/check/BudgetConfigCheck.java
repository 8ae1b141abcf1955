package org.partita.server.config.check;

import static org.partita.core.api.ConfigCheckReport.Level.WARNING;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.partita.core.api.ConfigCheckReport.Finding;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;

/** Finds budgets that have no effect, or that would block jobs unexpectedly. */
record BudgetConfigCheck(ClusterState view, QueueNodeMap queueNodes, Consumer<Finding> found) {
    void run() {
        List<Budget> budgets =
                view.all(ObjectKind.BUDGET).stream().map(Budget.class::cast).toList();
        budgets.forEach(this::checkBudget);
        budgets.stream().filter(BudgetConfigCheck::needsWalltimes).findFirst().ifPresent(this::checkDefaultWalltimes);
    }

    private void checkBudget(Budget budget) {
        String subject = FindingText.subject(budget);
        if (budget.entities().isEmpty()) {
            found.accept(WARNING.finding(
                    subject,
                    "it has no effect, since it has no user, group or project",
                    FindingText.qmgrSet(budget, "group=GROUP")));
        } else if (!budget.isInForce()) {
            found.accept(WARNING.finding(
                    subject,
                    "it has no effect, since it has no amount or percent",
                    FindingText.qmgrSet(budget, "amount=NUMBER")));
        } else if (budget.term().allowance() == 0
                && budget.settings().find(Budget.PERCENT).orElse(0.0) > 0) {
            found.accept(WARNING.finding(
                    subject,
                    "its allowance is 0, since the installed nodes cost nothing by its formula and their charge_rate",
                    FindingText.qmgrSet(budget, "formula=FORMULA")));
        } else if (budget.entities().contains(Budget.NO_PROJECT.generic())
                && Set.of().equals(budget.term().projects())) {
            found.accept(WARNING.finding(
                    subject,
                    "all projects share one allowance, since none is named",
                    FindingText.qmgrSet(budget, "projects=PROJECTS")));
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
        queueNodes
                .queues()
                .filter(queue ->
                        queue.is(Queue.Type.EXECUTION) && queue.isEnabled() && queueNodes.lowestChargeRate(queue) > 0)
                .filter(queue -> Stream.of(queue.settings(), view.server().settings())
                        .noneMatch(settings -> settings.resources(Queue.RESOURCES_DEFAULT)
                                        .has(BuiltInResources.WALLTIME)
                                || settings.resources(Queue.RESOURCES_MAX).has(BuiltInResources.WALLTIME)))
                .forEach(queue -> found.accept(WARNING.finding(
                        FindingText.subject(queue),
                        "it has no default walltime, and a job without one waits for ever under budget "
                                + budget.name(),
                        FindingText.qmgrSet(queue, "resources_default.walltime=1:00:00"))));
    }
}
