package org.partita.server.check;

import static org.partita.core.api.CheckReport.Level.WARNING;

import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.partita.core.api.CheckReport.Finding;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Queue;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;

/** Finds budgets that do nothing, or that stop jobs by surprise. */
record BudgetCheck(ClusterState view, Layout layout, Consumer<Finding> found) {
    void run() {
        List<Budget> budgets =
                view.all(Kind.BUDGET).stream().map(Budget.class::cast).toList();
        budgets.forEach(this::budget);
        budgets.stream().filter(BudgetCheck::needsWalltimes).findFirst().ifPresent(this::walltimes);
    }

    private void budget(Budget budget) {
        String subject = Words.subject(budget);
        if (budget.holders().isEmpty()) {
            found.accept(WARNING.about(
                    subject,
                    "it has no effect, since it has no user, group or project",
                    Words.set(budget, "group=GROUP")));
        } else if (!budget.isInForce()) {
            found.accept(WARNING.about(
                    subject,
                    "it has no effect, since it has no amount or percent",
                    Words.set(budget, "amount=NUMBER")));
        } else if (budget.term().allowance() == 0
                && budget.settings().find(Budget.PERCENT).orElse(0.0) > 0) {
            found.accept(WARNING.about(
                    subject,
                    "its allowance is 0, since the installed nodes cost nothing by its formula and their charge_rate",
                    Words.set(budget, "formula=FORMULA")));
        } else if (budget.holders().contains(Budget.NO_PROJECT.generic())
                && Set.of().equals(budget.term().projects())) {
            found.accept(WARNING.about(
                    subject,
                    "all projects share one allowance, since none is named",
                    Words.set(budget, "projects=PROJECTS")));
        }
    }

    private static boolean needsWalltimes(Budget budget) {
        Set<String> terms = budget.settings().get(Budget.FORMULA).names();
        return budget.isInForce()
                && !budget.holders().isEmpty()
                && budget.stopsJobs()
                && (terms.contains(BuiltIn.WALLTIME) || terms.contains(BuiltIn.CPUT));
    }

    private void walltimes(Budget budget) {
        layout.queues()
                .filter(queue -> queue.is(Queue.Type.EXECUTION) && queue.isEnabled() && layout.lowestRate(queue) > 0)
                .filter(queue -> Stream.of(queue.settings(), view.server().settings())
                        .noneMatch(settings -> settings.resources(Queue.RESOURCES_DEFAULT)
                                        .has(BuiltIn.WALLTIME)
                                || settings.resources(Queue.RESOURCES_MAX).has(BuiltIn.WALLTIME)))
                .forEach(queue -> found.accept(WARNING.about(
                        Words.subject(queue),
                        "it has no default walltime, and a job without one waits for ever under budget "
                                + budget.name(),
                        Words.set(queue, "resources_default.walltime=1:00:00"))));
    }
}
