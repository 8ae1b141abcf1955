package org.partita.server.machine.config;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.limit.Holder;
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
        if (after.settings().has(Budget.PROJECTS) && !after.holders().isEmpty() && !after.coversNoProject()) {
            throw ErrorCode.BAD_VALUE.because("projects is for a budget with project=PBS_GENERIC");
        }
        if (after.holders().isEmpty() || !after.isInForce()) {
            return List.of("budget " + after.name()
                    + " has no effect until it has a user, group or project, and an amount or percent");
        }
        return List.of();
    }

    @Override
    public void follow(Step step, Budget before, Budget after) {
        boolean coversOthers = !before.holders().equals(after.holders()) || before.isInForce() != after.isInForce();
        RenewBudgets.renew(step, after);
        if (coversOthers
                || Stream.of(Budget.FORMULA, Budget.PERIOD, Budget.CHARGE_DRAIN, Budget.CHARGE_RESERVATIONS)
                        .anyMatch(attribute -> Rules.changed(attribute, before, after))) {
            recount(step, (Budget) step.state().find(Kind.BUDGET, after.name()).orElseThrow());
        }
        if (coversOthers) {
            release(step, before);
            RenewBudgets.carryOver(step);
        }
        // It may have named a project.
        new RenewBudgets().decide(step);
    }

    @Override
    public List<String> prepareDelete(Step step, Budget budget, String actor) {
        clear(step, budget);
        release(step, budget);
        return List.of();
    }

    /** A holder who loses a budget of their own may fall under the generic ones, with all that they have used. */
    private static void release(Step step, Budget lost) {
        for (Holder holder : lost.isInForce() ? lost.holders() : List.<Holder>of()) {
            step.state().all(Kind.BUDGET).stream()
                    .map(Budget.class::cast)
                    .filter(budget ->
                            !holder.equals(holder.generic()) && budget.holders().contains(holder.generic()))
                    .toList()
                    .forEach(budget -> recount(step, budget));
        }
    }

    private static void recount(Step step, Budget budget) {
        if (hasHistory(step, budget)) {
            step.put(budget.with(budget.term().recounting(true)), Action.RENEWED, Entry.SERVER);
        }
    }

    /** A cluster that has had no job or reservation has nothing to count. */
    static boolean hasHistory(Step step, Budget budget) {
        return step.nextJobId() > 0 && budget.isInForce() && !budget.holders().isEmpty();
    }

    static void clear(Step step, Budget budget) {
        step.state()
                .budgets()
                .clear(budget.name())
                .forEach(change -> step.change(change, Action.CHARGED, Entry.SERVER));
    }
}
