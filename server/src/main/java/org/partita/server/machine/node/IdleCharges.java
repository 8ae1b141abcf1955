package org.partita.server.machine.node;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.cluster.Budget;
import org.partita.core.fairshare.Ledger;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.Catalog;
import org.partita.core.state.Budgets;
import org.partita.core.state.Purse;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Charges CPUs that were kept idle for top jobs to the budgets that pay for that, as far as their balances reach, and those that reservations left unused to their owners in fairshare. */
final class IdleCharges {
    private IdleCharges() {}

    static void charge(Step step, List<Hold.Lasted> holds) {
        Budgets budgets = step.state().budgets();
        Map<Purse, Double> costs = new LinkedHashMap<>();
        for (Hold.Lasted lasted : budgets.isEmpty() ? List.<Hold.Lasted>of() : holds) {
            payers(budgets, lasted.hold())
                    .forEach(purse ->
                            costs.merge(purse, cost(step.state().catalog(), purse.budget(), lasted), Double::sum));
        }
        holds.forEach(lasted -> chargeInFairshare(step, lasted));
        costs.forEach((purse, cost) -> {
            double paid = Math.min(cost, budgets.balance(purse));
            if (paid > 0) {
                step.change(budgets.charge(purse, paid), Action.CHARGED, Entry.SERVER);
            }
        });
    }

    private static void chargeInFairshare(Step step, Hold.Lasted lasted) {
        if (lasted.hold().holder() instanceof Hold.Reserved reserved
                && !reserved.reservation().isMaintenance()) {
            Reservation reservation = reserved.reservation();
            Job owners = reservation.asJobIn(reservation.homeQueue().orElse(reservation.queue()));
            step.state()
                    .schedOf(reservation.partition())
                    .ifPresent(sched -> step.change(
                            Ledger.of(step.state(), sched, step.now())
                                    .chargeIdle(
                                            owners,
                                            lasted.hold().cpus(),
                                            lasted.hold().node().chargeRate(),
                                            lasted.until() - lasted.from()),
                            Action.CHARGED,
                            Entry.SERVER));
        }
    }

    private static Stream<Purse> payers(Budgets budgets, Hold hold) {
        return hold.holder() instanceof Hold.TopJob top
                ? budgets.of(top.job()).stream()
                        .filter(purse -> purse.budget().settings().get(Budget.CHARGE_DRAIN))
                : Stream.empty();
    }

    private static double cost(Catalog catalog, Budget budget, Hold.Lasted lasted) {
        long seconds = lasted.until() - Math.max(lasted.from(), budget.term().start());
        return seconds <= 0
                ? 0
                : budget.priceOfIdle(
                        catalog, lasted.hold().cpus(), lasted.hold().node().chargeRate(), (double) seconds);
    }
}
