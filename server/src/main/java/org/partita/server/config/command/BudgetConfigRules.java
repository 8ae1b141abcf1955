package org.partita.server.config.command;

import static org.partita.server.config.command.ConfigRules.hasChanged;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.limit.LimitEntity;
import org.partita.core.mention.ResourceReference;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/** Validates budgets. A budget applies to one user, group or project, and has either an amount or a percentage. */
final class BudgetConfigRules implements ConfigRules<Budget> {

    @Override
    public Budget create(Transaction transaction, String name) {
        ConfigRules.requireValidUnusedName(transaction.state(), ObjectKind.BUDGET, name);
        return new Budget(name, Settings.NONE, Budget.CurrentPeriod.NONE);
    }

    @Override
    public List<String> check(Transaction transaction, Budget before, Budget after) {
        ResourceReference.checkAll(after, transaction.state().catalog());
        if (after.entities().size() > 1) {
            throw ErrorCode.BAD_VALUE.because("a budget is for one user, group or project; unset the other");
        }
        if (after.settings().has(Budget.AMOUNT) && after.settings().has(Budget.PERCENT)) {
            throw ErrorCode.BAD_VALUE.because("a budget has an amount or a percent; unset the other");
        }
        if (after.settings().has(Budget.PROJECTS) && !after.entities().isEmpty() && !after.coversNoProject()) {
            throw ErrorCode.BAD_VALUE.because("projects is for a budget with project=PBS_GENERIC");
        }
        if (after.entities().isEmpty() || !after.isInForce()) {
            return List.of("budget " + after.name()
                    + " has no effect until it has a user, group or project, and an amount or percent");
        }
        return List.of();
    }

    @Override
    public void afterChange(Transaction transaction, Budget before, Budget after) {
        boolean coverageChanged =
                !before.entities().equals(after.entities()) || before.isInForce() != after.isInForce();
        RenewBudgets.renew(transaction, after);
        if (coverageChanged
                || Stream.of(Budget.FORMULA, Budget.PERIOD, Budget.CHARGE_DRAIN, Budget.CHARGE_RESERVATIONS)
                        .anyMatch(attribute -> hasChanged(attribute, before, after))) {
            markForRecount(transaction, (Budget)
                    transaction.state().find(ObjectKind.BUDGET, after.name()).orElseThrow());
        }
        if (coverageChanged) {
            recountGenericBudgets(transaction, before);
            RenewBudgets.carryOverActiveRuns(transaction);
        }
        // The change may have named a project, which affects the budgets that cover jobs with no project.
        new RenewBudgets().decide(transaction);
    }

    @Override
    public List<String> prepareDelete(Transaction transaction, Budget budget, Actor actor) {
        clearSpending(transaction, budget);
        recountGenericBudgets(transaction, budget);
        return List.of();
    }

    /**
     * An entity that loses its own budget may fall under the generic budgets, which must then count all that it has
     * used.
     */
    private static void recountGenericBudgets(Transaction transaction, Budget lost) {
        for (LimitEntity entity : lost.isInForce() ? lost.entities() : List.<LimitEntity>of()) {
            for (ConfigObject other : List.copyOf(transaction.state().all(ObjectKind.BUDGET))) {
                if (other instanceof Budget budget
                        && !entity.equals(entity.generic())
                        && budget.entities().contains(entity.generic())) {
                    markForRecount(transaction, budget);
                }
            }
        }
    }

    private static void markForRecount(Transaction transaction, Budget budget) {
        if (hasHistory(transaction, budget)) {
            transaction.put(budget.with(budget.term().recounting(true)), ChangeAction.RENEWED, Actor.SERVER);
        }
    }

    /** Whether there may be past usage to count. A cluster that has never had a job or reservation has none. */
    static boolean hasHistory(Transaction transaction, Budget budget) {
        return transaction.nextJobId() > 0
                && budget.isInForce()
                && !budget.entities().isEmpty();
    }

    static void clearSpending(Transaction transaction, Budget budget) {
        ClusterState state = transaction.state();
        state.budgets()
                .clear(budget.name())
                .forEach(change -> transaction.change(change, ChangeAction.CHARGED, Actor.SERVER));
    }
}
