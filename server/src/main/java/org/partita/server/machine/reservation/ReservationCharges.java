package org.partita.server.machine.reservation;

import java.time.Instant;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.partita.core.cluster.Budget;
import org.partita.core.fit.BudgetFit;
import org.partita.core.fit.ChargeRule;
import org.partita.core.fit.Reason;
import org.partita.core.fit.UnreadableFit;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.Holder;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.Budgets;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Purse;
import org.partita.core.state.ReservedTime;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * What reservations cost their owners' budgets. An occurrence is held from its confirmation and charged when it is over, for as long
 * as it lasted, used or not. Each period pays for the time that lies in it.
 */
final class ReservationCharges {
    private ReservationCharges() {}

    /** Why its budgets cannot pay for a reservation as it would be. What it holds already is not judged again. */
    static Optional<Reason> check(Step step, Reservation wanted) {
        Optional<Reason> unreadable = UnreadableFit.ofBudgets(
                step.state(), Holder.allOf(wanted.spec().owner(), wanted.spec().project()));
        if (unreadable.isPresent() && !wanted.isMaintenance()) {
            return unreadable;
        }
        Budgets budgets = step.state().budgets();
        return budgets.of(wanted).stream()
                .flatMap(purse -> lack(step, purse, priced(step.state(), wanted)).stream())
                .findFirst();
    }

    /** Fixes the charge of each placement that has none, since a scheduler sees only some of the nodes that it follows from. */
    static Reservation priced(ClusterState state, Reservation reservation) {
        if (!reservation.holdsNodes() || reservation.isMaintenance()) {
            return reservation;
        }
        Timetable timetable = reservation.timetable();
        List<Placement> placements = timetable.placements().stream()
                .map(placement ->
                        placement.charge() == null ? ChargeRule.forReservation(state, placement.parts()) : placement)
                .toList();
        return placements.equals(timetable.placements())
                ? reservation
                : reservation.with(
                        reservation.spec(),
                        timetable.placed(timetable.occurrences().stream()
                                .map(each -> placements.get(each.placement()))
                                .toList()),
                        reservation.modifiedAt());
    }

    /**
     * Call it before a change is made. It charges the time that a running occurrence has had. One that goes on, smaller or from another
     * start, will be charged in full when it is over, so its time until now is refunded.
     */
    static void settle(Step step, Reservation after) {
        Reservation before = step.state().reservations().find(after.number()).orElse(null);
        if (before == null || !before.isRunning()) {
            return;
        }
        Optional<ReservedTime> had = soFar(step, before);
        Optional<ReservedTime> goesOn = after.isRunning() ? soFar(step, after) : Optional.empty();
        if (!had.equals(goesOn)) {
            had.ifPresent(time -> book(step, before, time, 1));
            goesOn.ifPresent(time -> book(step, after, time, -1));
        }
    }

    /** A running job that moves into a reservation made around it. */
    static Job prepaid(ClusterState state, Job moved) {
        Run run = moved.activeRun().orElseThrow();
        return moved.withRun(
                run.placedAs(ChargeRule.forJob(state, moved, run.placement().parts())));
    }

    private static Optional<ReservedTime> soFar(Step step, Reservation running) {
        Occurrence present = running.timetable().first();
        return ReservedTime.of(step.state().catalog(), running, present.start(), Math.min(step.now(), present.end()))
                .findFirst();
    }

    private static void book(Step step, Reservation reservation, ReservedTime time, int sign) {
        Budgets budgets = step.state().budgets();
        step.change(new Change.AddReservedTime(time, sign), Action.CHARGED, Entry.SERVER);
        for (Purse purse : budgets.of(reservation)) {
            if (purse.paysForReservations()) {
                long from = Math.max(time.from(), purse.budget().term().start());
                double cost = purse.cost(step.state().catalog(), reservation, from, time.until());
                step.change(budgets.charge(purse, sign * cost), Action.CHARGED, Entry.SERVER);
            }
        }
    }

    /** A period to come is taken to have the present one's allowance. */
    private static Optional<Reason> lack(Step step, Purse purse, Reservation wanted) {
        Budget.Period period = purse.budget().settings().get(Budget.PERIOD);
        long from = purse.budget().term().start();
        List<Occurrence> ahead = wanted.timetable().between(from, Long.MAX_VALUE);
        while (!ahead.isEmpty()) {
            ZonedDateTime time = Instant.ofEpochSecond(
                            Math.max(from, ahead.get(0).start()))
                    .atZone(step.site().zone());
            long until = period.endAfter(time).toEpochSecond();
            Optional<Reason> lack = lack(step.state(), purse, wanted, period.startBefore(time), until);
            if (lack.isPresent()) {
                return lack;
            }
            from = until;
            ahead = wanted.timetable().between(from, Long.MAX_VALUE);
        }
        return Optional.empty();
    }

    private static Optional<Reason> lack(
            ClusterState state, Purse purse, Reservation wanted, ZonedDateTime start, long until) {
        Budgets budgets = state.budgets();
        Budget.Term term = purse.budget().term();
        long from = start.toEpochSecond();
        boolean isPresent = from < term.end();
        ToDoubleFunction<Reservation> costOf = reservation -> purse.cost(state.catalog(), reservation, from, until);
        double cost = costOf.applyAsDouble(wanted);
        double had = state.reservations().find(wanted.number()).stream()
                .mapToDouble(costOf)
                .sum();
        if (cost <= had) {
            return Optional.empty();
        }
        double left = had + (isPresent ? budgets.balance(purse) : term.allowance());
        if (!isPresent || !purse.paysForReservations()) {
            left -= state.reservations().all().stream()
                    .filter(each -> budgets.of(each).contains(purse))
                    .mapToDouble(costOf)
                    .sum();
        }
        return cost <= left + BudgetFit.SLACK * term.allowance()
                ? Optional.empty()
                : Optional.of(new Reason.ReservationOverBudget(
                        new Reason.OverBudget(
                                purse.budget().name(), purse.holder(), 0, Math.max(0, left), term.allowance(), false),
                        start.toLocalDate().toString(),
                        cost));
    }
}
