package org.partita.core.state;

import java.util.function.ToDoubleFunction;
import org.partita.core.cluster.Budget;
import org.partita.core.formula.Formula;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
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
    public double cost(Catalog catalog, Resources asked, ChargeBasis charge, double seconds, double cpuSeconds) {
        Formula formula = budget.settings().get(Budget.FORMULA);
        return lessPrepaid(
                charge,
                charge.price(formula, catalog, asked, seconds, cpuSeconds),
                covered -> covered.price(formula, catalog, Resources.NONE, seconds, cpuSeconds));
    }

    /** The same for the time that a run waits for other jobs. */
    public double costOfWait(Catalog catalog, Resources asked, ChargeBasis charge, double seconds) {
        Formula formula = budget.settings().get(Budget.FORMULA);
        ToDoubleFunction<ChargeBasis> price = kept -> kept.priceOfWait(formula, catalog, asked, seconds);
        return lessPrepaid(charge, price.applyAsDouble(charge), price);
    }

    /** What the waits of a job's run have cost by some time. */
    public double costOfWaits(Catalog catalog, Job job, long time) {
        return job.activeRun()
                .map(Run::waits)
                .map(waits ->
                        costOfWait(catalog, job.request().resources(), waits.charge(), (double) waits.secondsBy(time)))
                .orElse(0.0);
    }

    private double lessPrepaid(ChargeBasis charge, double cost, ToDoubleFunction<ChargeBasis> price) {
        ChargeBasis.Prepaid prepaid = charge.prepaid();
        if (prepaid == null
                || !paysForReservations()
                || !Holder.allOf(prepaid.owner(), prepaid.project()).contains(holder)) {
            return cost;
        }
        return Math.max(0, cost - price.applyAsDouble(prepaid.charge().atRate(charge.rate())));
    }

    /** What a run costs if every CPU is busy throughout. */
    public double cost(Catalog catalog, Resources asked, ChargeBasis charge, double seconds) {
        return cost(catalog, asked, charge, seconds, charge.cpuSeconds(asked, seconds));
    }

    /** What is held for a job: the most that it can cost. A budget that only demotes does not hold five years for a job with no walltime. */
    public double ceiling(Catalog catalog, Request request, ChargeBasis charge) {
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
