package org.partita.server.accounting.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.cluster.Budget;
import org.partita.core.fairshare.FairshareUsage;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.Actor;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Charges for idle CPUs. Those kept idle for top jobs are charged to the budgets that pay for draining, up to their
 * balances. Those that reservations left unused are charged to their owners' fairshare usage.
 */
final class IdleTimeCharges {
    private IdleTimeCharges() {}

    static void charge(Transaction transaction, List<IdleClaim.Interval> intervals) {
        BudgetLedger budgetLedger = transaction.state().budgets();
        Map<BudgetAccount, Double> costs = new LinkedHashMap<>();
        for (IdleClaim.Interval interval : budgetLedger.isEmpty() ? List.<IdleClaim.Interval>of() : intervals) {
            payers(budgetLedger, interval.claim())
                    .forEach(budgetAccount -> costs.merge(
                            budgetAccount,
                            cost(transaction.state().catalog(), budgetAccount.budget(), interval),
                            Double::sum));
        }
        intervals.forEach(interval -> chargeInFairshare(transaction, interval));
        costs.forEach((budgetAccount, cost) -> {
            double paid = Math.min(cost, budgetLedger.balance(budgetAccount));
            if (paid > 0) {
                transaction.change(budgetLedger.charge(budgetAccount, paid), ChangeAction.CHARGED, Actor.SERVER);
            }
        });
    }

    private static void chargeInFairshare(Transaction transaction, IdleClaim.Interval interval) {
        if (interval.claim().claimant() instanceof IdleClaim.Reserved reserved
                && !reserved.reservation().isMaintenance()) {
            Reservation reservation = reserved.reservation();
            Job ownersJob = reservation.asJobIn(reservation.homeQueue().orElse(reservation.queue()));
            transaction
                    .state()
                    .schedOf(reservation.partition())
                    .ifPresent(sched -> transaction.change(
                            FairshareUsage.of(transaction.state(), sched, transaction.now())
                                    .chargeIdle(
                                            ownersJob,
                                            interval.claim().cpus(),
                                            interval.claim().node().chargeRate(),
                                            interval.until() - interval.from()),
                            ChangeAction.CHARGED,
                            Actor.SERVER));
        }
    }

    private static Stream<BudgetAccount> payers(BudgetLedger budgetLedger, IdleClaim claim) {
        return claim.claimant() instanceof IdleClaim.TopJob top
                ? budgetLedger.accountsOf(top.job()).stream()
                        .filter(budgetAccount ->
                                budgetAccount.budget().settings().get(Budget.CHARGE_DRAIN))
                : Stream.empty();
    }

    private static double cost(ResourceCatalog catalog, Budget budget, IdleClaim.Interval interval) {
        long seconds =
                interval.until() - Math.max(interval.from(), budget.term().start());
        return seconds <= 0
                ? 0
                : budget.priceOfIdle(
                        catalog,
                        interval.claim().cpus(),
                        interval.claim().node().chargeRate(),
                        (double) seconds);
    }
}
