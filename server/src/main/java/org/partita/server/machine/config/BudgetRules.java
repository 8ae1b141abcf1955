package org.partita.server.machine.config;

import java.util.List;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.mention.Mention;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** A budget has one holder, and an amount or a percentage. */
final class BudgetRules implements Rules<Budget> {
    @Override
    public Class<Budget> type() {
        return Budget.class;
    }

    @Override
    public Budget create(Step step, String name) {
        Rules.requireFreeName(step.state(), Kind.BUDGET, name);
        return new Budget(name, Settings.NONE, Budget.Term.NONE);
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.UNKNOWN_BUDGET.refusal();
    }

    @Override
    public List<String> check(Step step, Budget before, Budget after) {
        Mention.checkAll(after, step.state().catalog());
        if (after.holders().size() > 1) {
            throw ErrorCode.BAD_VALUE.because("a budget is for one user, group or project; unset the other");
        }
        if (after.settings().has(Budget.AMOUNT) && after.settings().has(Budget.PERCENT)) {
            throw ErrorCode.BAD_VALUE.because("a budget has an amount or a percent; unset the other");
        }
        if (after.holders().isEmpty() || !after.isInForce()) {
            return List.of("budget " + after.name()
                    + " has no effect until it has a user, group or project, and an amount or percent");
        }
        return startsAfresh(before, after)
                        && !step.state().budgets().clear(after.name()).isEmpty()
                ? List.of("what was charged to budget " + after.name() + " so far is forgotten")
                : List.of();
    }

    @Override
    public void follow(Step step, Budget before, Budget after) {
        if (startsAfresh(before, after)) {
            clear(step, after);
        }
        RenewBudgets.renew(step, after);
    }

    @Override
    public List<String> prepareDelete(Step step, Budget budget, String actor) {
        clear(step, budget);
        return List.of();
    }

    private static boolean startsAfresh(Budget before, Budget after) {
        return Rules.changed(Budget.FORMULA, before, after) || Rules.changed(Budget.PERIOD, before, after);
    }

    static void clear(Step step, Budget budget) {
        step.state()
                .budgets()
                .clear(budget.name())
                .forEach(change -> step.change(change, Action.CHARGED, Entry.SERVER));
    }
}
