package org.partita.server.reservation.command;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.partita.core.cluster.Budget;
import org.partita.core.fit.BudgetFit;
import org.partita.core.fit.ChargeRule;
import org.partita.core.fit.Reason;
import org.partita.core.fit.UnreadableConfigCheck;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitEntity;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.state.Actor;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetLedger;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.ReservedTime;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Charges reservations to their owners' budgets. An occurrence's cost is claimed from its confirmation, and is charged
 * when it is over, for as long as it lasted, whether used or not. Each budget period pays for the time that lies in it.
 */
final class ReservationCharges {
    private ReservationCharges() {}

    /**
     * Returns why the owner's budgets cannot pay for the wanted reservation. What it has already claimed is not checked
     * again.
     */
    static Optional<Reason> check(Transaction transaction, Reservation wanted) {
        ClusterState state = transaction.state();
        Optional<Reason> unreadable = UnreadableConfigCheck.checkBudgets(
                state, LimitEntity.allOf(wanted.spec().owner(), wanted.spec().project()));
        if (unreadable.isPresent() && !wanted.isMaintenance()) {
            return unreadable;
        }
        BudgetLedger ledger = state.budgets();
        return ledger.accountsOf(wanted).stream()
                .flatMap(account -> shortfall(transaction, account, withPrices(state, wanted)).stream())
                .findFirst();
    }

    /**
     * Sets the charge of each placement that has none. The server does this because a scheduler sees only some of the
     * nodes that the charge depends on.
     */
    static Reservation withPrices(ClusterState state, Reservation reservation) {
        if (!reservation.hasReservedNodes() || reservation.isMaintenance()) {
            return reservation;
        }
        ReservationTimetable timetable = reservation.timetable();
        List<Placement> placements = timetable.placements().stream()
                .map(placement ->
                        placement.charge() == null ? ChargeRule.forReservation(state, placement.parts()) : placement)
                .toList();
        if (placements.equals(timetable.placements())) {
            return reservation;
        }
        List<Placement> byOccurrence = timetable.occurrences().stream()
                .map(each -> placements.get(each.placement()))
                .toList();
        return reservation.with(reservation.spec(), timetable.withPlacements(byOccurrence), reservation.modifiedAt());
    }

    /**
     * Charges the time that a running occurrence has had so far. Call this before the reservation is changed. An
     * occurrence that continues, with fewer resources or another start, will be charged in full when it is over, so its
     * time until now is refunded.
     */
    static void chargeElapsedTime(Transaction transaction, Reservation after) {
        Reservation before =
                transaction.state().reservations().find(after.number()).orElse(null);
        if (before == null || !before.isRunning()) {
            return;
        }
        Optional<ReservedTime> had = elapsedTime(transaction, before);
        Optional<ReservedTime> continuing = after.isRunning() ? elapsedTime(transaction, after) : Optional.empty();
        if (!had.equals(continuing)) {
            had.ifPresent(time -> recordCharge(transaction, before, time, 1));
            continuing.ifPresent(time -> recordCharge(transaction, after, time, -1));
        }
    }

    /** Recomputes the charge of a running job that moves into the reservation made from it. */
    static Job repriceMovedJob(ClusterState state, Job moved) {
        Run run = moved.activeRun().orElseThrow();
        return moved.withRun(run.withPlacement(
                ChargeRule.forJob(state, moved, run.placement().parts())));
    }

    private static Optional<ReservedTime> elapsedTime(Transaction transaction, Reservation running) {
        Occurrence present = running.timetable().first();
        long until = Math.min(transaction.now(), present.end());
        return ReservedTime.of(transaction.state().catalog(), running, present.start(), until)
                .findFirst();
    }

    private static void recordCharge(Transaction transaction, Reservation reservation, ReservedTime time, int sign) {
        BudgetLedger ledger = transaction.state().budgets();
        transaction.change(new Change.AddReservedTime(time, sign), ChangeAction.CHARGED, Actor.SERVER);
        for (BudgetAccount account : ledger.accountsOf(reservation)) {
            if (account.paysForReservations()) {
                long from = Math.max(time.from(), account.budget().term().start());
                double cost = account.cost(transaction.state().catalog(), reservation, from, time.until());
                transaction.change(ledger.charge(account, sign * cost), ChangeAction.CHARGED, Actor.SERVER);
            }
        }
    }

    /** A future budget period is assumed to have the current period's allowance. */
    private static Optional<Reason> shortfall(Transaction transaction, BudgetAccount account, Reservation wanted) {
        Budget.Period period = account.budget().settings().get(Budget.PERIOD);
        long from = account.budget().term().start();
        List<Occurrence> ahead = wanted.timetable().between(from, Long.MAX_VALUE);
        while (!ahead.isEmpty()) {
            ZonedDateTime time = Instant.ofEpochSecond(
                            Math.max(from, ahead.get(0).start()))
                    .atZone(transaction.serverIdentity().zone());
            long until = period.endAfter(time).toEpochSecond();
            Optional<Reason> shortfall =
                    shortfall(transaction.state(), account, wanted, period.startBefore(time), until);
            if (shortfall.isPresent()) {
                return shortfall;
            }
            from = until;
            ahead = wanted.timetable().between(from, Long.MAX_VALUE);
        }
        return Optional.empty();
    }

    private static Optional<Reason> shortfall(
            ClusterState state, BudgetAccount account, Reservation wanted, ZonedDateTime start, long until) {
        BudgetLedger ledger = state.budgets();
        Budget.CurrentPeriod period = account.budget().term();
        long from = start.toEpochSecond();
        boolean isCurrentPeriod = from < period.end();
        ToDoubleFunction<Reservation> costOf = reservation -> account.cost(state.catalog(), reservation, from, until);
        double cost = costOf.applyAsDouble(wanted);
        double had = state.reservations().find(wanted.number()).stream()
                .mapToDouble(costOf)
                .sum();
        if (cost <= had) {
            return Optional.empty();
        }
        double left = had + (isCurrentPeriod ? ledger.balance(account) : period.allowance());
        if (!isCurrentPeriod || !account.paysForReservations()) {
            left -= state.reservations().all().stream()
                    .filter(each -> ledger.accountsOf(each).contains(account))
                    .mapToDouble(costOf)
                    .sum();
        }
        if (cost <= left + BudgetFit.TOLERANCE * period.allowance()) {
            return Optional.empty();
        }
        Reason.OverBudget over = new Reason.OverBudget(
                account.budget().name(), account.limitEntity(), 0, Math.max(0, left), period.allowance(), false);
        return Optional.of(
                new Reason.ReservationOverBudget(over, start.toLocalDate().toString(), cost));
    }
}
