package org.partita.server.accounting;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.limit.LimitEntity;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.Actor;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Sets a budget's spending to what the accounting history says. Runs that ended after the snapshot were charged as they
 * ended, so this adds only the difference between the history and the recorded spending at the time of the snapshot.
 */
record RecountBudget(Budget budget, ChargeHistory.Snapshot snapshot) implements StateCommand<Boolean> {
    /**
     * Compares budgets by identity, because one that was changed and changed back has had its spending cleared in
     * between.
     */
    @SuppressWarnings("ReferenceEquality")
    @Override
    public Boolean decide(Transaction transaction) {
        if (transaction.state().find(ObjectKind.BUDGET, budget.name()).orElse(null) != budget) {
            return false;
        }
        BudgetLedger budgetLedger = transaction.state().budgets();
        Map<String, Double> corrections = costs(transaction.state().catalog());
        snapshot.spent().forEach((holder, amount) -> corrections.merge(holder, -amount, Double::sum));
        corrections.forEach((name, correction) -> {
            BudgetAccount budgetAccount = new BudgetAccount(budget, entityOf(name));
            boolean applies = budgetLedger
                    .accountsOf(List.of(budgetAccount.limitEntity()))
                    .contains(budgetAccount);
            transaction.change(
                    budgetLedger.charge(budgetAccount, applies ? correction : -budgetLedger.used(budgetAccount)),
                    ChangeAction.CHARGED,
                    Actor.SERVER);
        });
        transaction.put(budget.with(budget.term().recounting(false)), ChangeAction.RENEWED, Actor.SERVER);
        return true;
    }

    private Map<String, Double> costs(ResourceCatalog catalog) {
        Map<String, Double> costs = new TreeMap<>();
        boolean withReserved = budget.settings().get(Budget.CHARGE_RESERVATIONS);
        Stream.concat(snapshot.runs().stream(), withReserved ? snapshot.reserved().stream() : Stream.empty())
                .forEach(usageGroup -> costs.merge(payer(usageGroup.entity()), cost(catalog, usageGroup), Double::sum));
        for (ChargeHistory.UsageGroup wait : snapshot.waits()) {
            double each = accountOf(wait.entity()).costOfWait(catalog, wait.requested(), wait.charge(), wait.seconds());
            costs.merge(payer(wait.entity()), (double) wait.count() * each, Double::sum);
        }
        if (budget.settings().get(Budget.CHARGE_DRAIN)) {

            snapshot.drained().forEach((holder, seconds) -> {
                double left = Math.max(0, budget.term().allowance() - costs.getOrDefault(payer(holder), 0.0));
                costs.merge(payer(holder), Math.min(left, budget.priceOfIdle(catalog, 1, 1, seconds)), Double::sum);
            });
        }
        return costs;
    }

    private double cost(ResourceCatalog catalog, ChargeHistory.UsageGroup usageGroup) {
        double cpuSeconds = Math.min(
                usageGroup.cpuSeconds(), usageGroup.charge().cpuSeconds(usageGroup.requested(), usageGroup.seconds()));
        return (double) usageGroup.count()
                * accountOf(usageGroup.entity())
                        .cost(catalog, usageGroup.requested(), usageGroup.charge(), usageGroup.seconds(), cpuSeconds);
    }

    private String payer(String name) {
        return accountOf(name).limitEntity().name();
    }

    private BudgetAccount accountOf(String name) {
        return new BudgetAccount(budget, budget.payer(entityOf(name)));
    }

    private LimitEntity entityOf(String name) {
        return new LimitEntity(budget.entities().get(0).type(), name);
    }
}
