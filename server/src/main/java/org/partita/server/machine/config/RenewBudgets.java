package org.partita.server.machine.config;

import java.time.Instant;
import java.time.ZonedDateTime;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Kind;
import org.partita.core.job.ChargeBasis;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Begins each budget's new period when it is due. Once a minute, percentages follow the machine. */
public record RenewBudgets() implements Command<Boolean> {
    private static final int SECONDS_BETWEEN_RECOUNTS = 60;

    @Override
    public Boolean decide(Step step) {
        step.state().all(Kind.BUDGET).stream()
                .map(Budget.class::cast)
                .filter(budget -> step.now() >= budget.term().end()
                        || (budget.settings().has(Budget.PERCENT) && step.now() % SECONDS_BETWEEN_RECOUNTS == 0))
                .toList()
                .forEach(budget -> renew(step, budget));
        return false;
    }

    static void renew(Step step, Budget budget) {
        // A clock that is set back must not bring back a period whose charges are gone.
        ZonedDateTime now = Instant.ofEpochSecond(
                        Math.max(step.now(), budget.term().start()))
                .atZone(step.site().zone());
        Budget.Period period = budget.settings().get(Budget.PERIOD);
        long start = period.startBefore(now).toEpochSecond();
        long end = period.endAfter(now).toEpochSecond();
        double allowance = budget.settings()
                .find(Budget.PERCENT)
                .map(percent -> percent / 100 * wholeMachine(step.state(), budget, end - start))
                .orElse(budget.settings().find(Budget.AMOUNT).orElse(0.0));
        Budget.Term term = new Budget.Term(start, end, allowance, budget.term().recounting());
        if (start != budget.term().start()) {
            BudgetRules.clear(step, budget);
        }
        if (!term.equals(budget.term())) {
            step.put(budget.with(term), Action.RENEWED, Entry.SERVER);
        }
    }

    private static double wholeMachine(ClusterState state, Budget budget, long seconds) {
        return state.nodes()
                .mapToDouble(node -> budget.price(
                        state.catalog(),
                        node.available().with(BuiltIn.NODECT, new Count(1)),
                        ChargeBasis.asAsked(node.chargeRate()),
                        (double) seconds))
                .sum();
    }
}
