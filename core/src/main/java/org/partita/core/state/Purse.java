package org.partita.core.state;

import java.util.function.LongToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.partita.core.cluster.Budget;
import org.partita.core.formula.Formula;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.PeriodCarryover;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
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

    /** What so much running time of a job's run costs the present period. */
    public double costOfRunning(Catalog catalog, Job job, long seconds, double cpuSeconds) {
        Run run = job.activeRun().orElseThrow();
        LongToDoubleFunction price = part -> cost(
                catalog,
                job.request().resources(),
                run.placement().chargedFor(),
                (double) part,
                part == seconds ? cpuSeconds : cpuSeconds * (double) part / (double) seconds);
        return beyondCarryover(run, price, seconds, carried -> carried.paidSeconds(budget.stopsJobs()));
    }

    /** The same if every CPU is busy throughout. */
    public double costOfRunning(Catalog catalog, Job job, long seconds) {
        ChargeBasis charge = job.activeRun().orElseThrow().placement().chargedFor();
        return costOfRunning(
                catalog, job, seconds, charge.cpuSeconds(job.request().resources(), (double) seconds));
    }

    /** What the present period holds for the walltime of a job's run. */
    public double holdForWalltime(Catalog catalog, Job job) {
        return costOfRunning(catalog, job, longestSeconds(job.request()));
    }

    /** What the waits of a job's run have cost the present period by some time. */
    public double costOfWaits(Catalog catalog, Job job, long time) {
        return costOfWaits(catalog, job, waits -> waits.secondsBy(time), PeriodCarryover::waitSeconds);
    }

    /** What the present period holds for so much waiting on top of a run's walltime. */
    public double holdForWaits(Catalog catalog, Job job, long untimedSeconds) {
        return costOfWaits(catalog, job, waits -> untimedSeconds, PeriodCarryover::untimedSeconds);
    }

    private double costOfWaits(
            Catalog catalog, Job job, ToLongFunction<WaitMeter> seconds, ToLongFunction<PeriodCarryover> earlier) {
        Run run = job.activeRun().orElseThrow();
        WaitMeter waits = run.waits();
        return waits == null
                ? 0
                : beyondCarryover(
                        run,
                        part -> costOfWait(catalog, job.request().resources(), waits.charge(), (double) part),
                        seconds.applyAsLong(waits),
                        earlier);
    }

    /** The price of some seconds, less that of those which belong to earlier periods. */
    private double beyondCarryover(
            Run run, LongToDoubleFunction price, long seconds, ToLongFunction<PeriodCarryover> earlier) {
        double paid = run.carriedInto(budget.term().start())
                .map(carried -> price.applyAsDouble(Math.min(seconds, earlier.applyAsLong(carried))))
                .orElse(0.0);
        return Math.max(0, price.applyAsDouble(seconds) - paid);
    }

    private double lessPrepaid(ChargeBasis charge, double cost, ToDoubleFunction<ChargeBasis> price) {
        ChargeBasis.Prepaid prepaid = charge.prepaid();
        if (prepaid == null
                || !paysForReservations()
                || Holder.allOf(prepaid.owner(), prepaid.project()).stream()
                        .map(budget::payer)
                        .noneMatch(holder::equals)) {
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
        return cost(catalog, request.resources(), charge, (double) longestSeconds(request));
    }

    private long longestSeconds(Request request) {
        return request.seconds(BuiltIn.WALLTIME)
                .orElse(request.seconds(BuiltIn.MAX_WALLTIME).orElse(budget.stopsJobs() ? Request.FIVE_YEARS : 0));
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

    /** A run belongs to the period in which it started, since its cost was held there. A later one pays for what is added to that. */
    public boolean paysFor(Run run) {
        return run.startedAt() >= budget.term().start()
                || run.carriedInto(budget.term().start()).isPresent();
    }
}
