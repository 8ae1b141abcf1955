package org.partita.core.state;

import org.partita.core.cluster.Budget;
import org.partita.core.formula.Formula;
import org.partita.core.job.Charge;
import org.partita.core.job.Run;
import org.partita.core.limit.Holder;
import org.partita.core.request.Request;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Resources;

/** One holder's part of a budget. */
public record Purse(Budget budget, Holder holder) {
    /** Stays the same when the budget is changed. */
    public record Key(String budget, Holder holder) {}

    public Key key() {
        return new Key(budget.name(), holder);
    }

    /** What a run costs it, less what it has paid for through the run's reservation. */
    public double cost(Catalog catalog, Resources asked, Charge charge, double seconds, double cpuSeconds) {
        Formula formula = budget.settings().get(Budget.FORMULA);
        double cost = charge.price(formula, catalog, asked, seconds, cpuSeconds);
        Charge.Prepaid prepaid = charge.prepaid();
        if (prepaid == null
                || !paysForReservations()
                || !Holder.allOf(prepaid.owner(), prepaid.project()).contains(holder)) {
            return cost;
        }
        Charge covered = prepaid.charge().atRate(charge.rate());
        return Math.max(0, cost - covered.price(formula, catalog, Resources.NONE, seconds, cpuSeconds));
    }

    /** The same if every CPU is busy throughout. */
    public double cost(Catalog catalog, Resources asked, Charge charge, double seconds) {
        return cost(catalog, asked, charge, seconds, charge.cpuSeconds(asked, seconds));
    }

    /** What is held for a job: the most that it can cost. A budget that only demotes does not hold five years for a job with no walltime. */
    public double ceiling(Catalog catalog, Request request, Charge charge) {
        long seconds = request.seconds(BuiltIn.WALLTIME)
                .orElse(request.seconds(BuiltIn.MAX_WALLTIME).orElse(budget.stopsJobs() ? Request.FIVE_YEARS : 0));
        return cost(catalog, request.resources(), charge, (double) seconds);
    }

    /** What a reservation costs within a stretch of time, used or not. */
    public double cost(Catalog catalog, Reservation reservation, long from, long until) {
        return ReservedTime.of(catalog, reservation, from, until)
                .mapToDouble(time -> cost(catalog, Resources.NONE, time.charge(), (double) time.seconds()))
                .sum();
    }

    public boolean paysForReservations() {
        return budget.settings().get(Budget.CHARGE_RESERVATIONS);
    }

    /** A run belongs to the period in which it started, since its cost was held there. */
    public boolean paysFor(Run run) {
        return run.startedAt() >= budget.term().start();
    }
}
