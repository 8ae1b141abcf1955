package org.partita.server.budget;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Kind;
import org.partita.core.limit.Holder;
import org.partita.core.resource.Catalog;
import org.partita.core.state.Budgets;
import org.partita.core.state.Purse;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * Sets what has been spent under a budget to what history says. Runs have gone on ending since the snapshot, and were charged as they
 * did, so it adds only the difference between history and the books at that moment.
 */
record RecountBudget(Budget budget, ChargeHistory.Snapshot snapshot) implements Command<Boolean> {
    /** Compares by identity, since a budget that was changed and changed back has had its books wiped in between. */
    @SuppressWarnings("ReferenceEquality")
    @Override
    public Boolean decide(Step step) {
        if (step.state().find(Kind.BUDGET, budget.name()).orElse(null) != budget) {
            return false;
        }
        Budgets budgets = step.state().budgets();
        Map<String, Double> corrections = costs(step.state().catalog());
        snapshot.spent().forEach((holder, amount) -> corrections.merge(holder, -amount, Double::sum));
        corrections.forEach((name, correction) -> {
            Purse purse = new Purse(budget, holderOf(name));
            boolean applies = budgets.of(List.of(purse.holder())).contains(purse);
            step.change(
                    budgets.charge(purse, applies ? correction : -budgets.used(purse)), Action.CHARGED, Entry.SERVER);
        });
        step.put(budget.with(budget.term().recounting(false)), Action.RENEWED, Entry.SERVER);
        return true;
    }

    private Map<String, Double> costs(Catalog catalog) {
        Map<String, Double> costs = new TreeMap<>();
        boolean withReserved = budget.settings().get(Budget.CHARGE_RESERVATIONS);
        Stream.concat(snapshot.runs().stream(), withReserved ? snapshot.reserved().stream() : Stream.empty())
                .forEach(used -> costs.merge(payer(used.holder()), cost(catalog, used), Double::sum));
        for (ChargeHistory.Used wait : snapshot.waits()) {
            double each = purseOf(wait.holder()).costOfWait(catalog, wait.asked(), wait.charge(), wait.seconds());
            costs.merge(payer(wait.holder()), (double) wait.count() * each, Double::sum);
        }
        if (budget.settings().get(Budget.CHARGE_DRAIN)) {

            snapshot.drained().forEach((holder, seconds) -> {
                double left = Math.max(0, budget.term().allowance() - costs.getOrDefault(payer(holder), 0.0));
                costs.merge(payer(holder), Math.min(left, budget.priceOfIdle(catalog, 1, 1, seconds)), Double::sum);
            });
        }
        return costs;
    }

    private double cost(Catalog catalog, ChargeHistory.Used used) {
        double cpuSeconds = Math.min(used.cpuSeconds(), used.charge().cpuSeconds(used.asked(), used.seconds()));
        return (double) used.count()
                * purseOf(used.holder()).cost(catalog, used.asked(), used.charge(), used.seconds(), cpuSeconds);
    }

    private String payer(String name) {
        return purseOf(name).holder().name();
    }

    private Purse purseOf(String name) {
        return new Purse(budget, budget.payer(holderOf(name)));
    }

    private Holder holderOf(String name) {
        return new Holder(budget.holders().get(0).type(), name);
    }
}
