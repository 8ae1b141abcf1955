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
import org.partita.core.limit.LimitEntity;
import org.partita.core.request.ResourceRequest;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;

/**
 * One user's, group's or project's account under a budget. It computes what runs, waits and reservations cost that
 * account.
 */
public record BudgetAccount(Budget budget, LimitEntity limitEntity) {
    /** Identifies an account, and stays the same when the budget is edited. */
    public record Key(String budget, LimitEntity limitEntity) {}

    public Key key() {
        return new Key(budget.name(), limitEntity);
    }

    /** What a run costs this account, less what the account has already paid through the run's reservation. */
    public double cost(
            ResourceCatalog catalog, Resources requested, ChargeBasis charge, double seconds, double cpuSeconds) {
        Formula formula = budget.settings().get(Budget.FORMULA);
        return lessPrepaid(
                charge,
                charge.price(formula, catalog, requested, seconds, cpuSeconds),
                covered -> covered.price(formula, catalog, Resources.NONE, seconds, cpuSeconds));
    }

    /**
     * What the time that a run waits for other jobs costs this account, less what it has paid through the run's
     * reservation.
     */
    public double costOfWait(ResourceCatalog catalog, Resources requested, ChargeBasis charge, double seconds) {
        Formula formula = budget.settings().get(Budget.FORMULA);
        ToDoubleFunction<ChargeBasis> price = kept -> kept.priceOfWait(formula, catalog, requested, seconds);
        return lessPrepaid(charge, price.applyAsDouble(charge), price);
    }

    /** What the given running time of a job's run costs the current period. */
    public double costOfRunning(ResourceCatalog catalog, Job job, long seconds, double cpuSeconds) {
        Run run = job.activeRun().orElseThrow();
        LongToDoubleFunction price = part -> cost(
                catalog,
                job.request().resources(),
                run.placement().chargeBasis(),
                (double) part,
                part == seconds ? cpuSeconds : cpuSeconds * (double) part / (double) seconds);
        return lessCarryover(run, price, seconds, carried -> carried.paidSeconds(budget.blocksJobsWhenSpent()));
    }

    /** What the given running time costs the current period if every CPU is busy throughout. */
    public double costOfRunning(ResourceCatalog catalog, Job job, long seconds) {
        ChargeBasis charge = job.activeRun().orElseThrow().placement().chargeBasis();
        return costOfRunning(
                catalog, job, seconds, charge.cpuSeconds(job.request().resources(), (double) seconds));
    }

    /** What a job's run claims in the current period for its walltime. */
    public double claimForWalltime(ResourceCatalog catalog, Job job) {
        return costOfRunning(catalog, job, maxSeconds(job.request()));
    }

    /** What the waits of a job's run have cost the current period by the given time. */
    public double costOfWaits(ResourceCatalog catalog, Job job, long time) {
        return costOfWaits(catalog, job, waits -> waits.secondsBy(time), PeriodCarryover::waitSeconds);
    }

    /** What a job's run claims in the current period for the given waiting on top of its walltime. */
    public double claimForWaits(ResourceCatalog catalog, Job job, long untimedSeconds) {
        return costOfWaits(catalog, job, waits -> untimedSeconds, PeriodCarryover::untimedSeconds);
    }

    private double costOfWaits(
            ResourceCatalog catalog,
            Job job,
            ToLongFunction<WaitMeter> seconds,
            ToLongFunction<PeriodCarryover> earlier) {
        Run run = job.activeRun().orElseThrow();
        WaitMeter waits = run.waits();
        if (waits == null) {
            return 0;
        }
        LongToDoubleFunction price =
                part -> costOfWait(catalog, job.request().resources(), waits.charge(), (double) part);
        return lessCarryover(run, price, seconds.applyAsLong(waits), earlier);
    }

    /** The price of some seconds, less the price of those that belong to earlier periods. */
    private double lessCarryover(
            Run run, LongToDoubleFunction price, long seconds, ToLongFunction<PeriodCarryover> earlier) {
        double paid = run.carryoverAt(budget.term().start())
                .map(carried -> price.applyAsDouble(Math.min(seconds, earlier.applyAsLong(carried))))
                .orElse(0.0);
        return Math.max(0, price.applyAsDouble(seconds) - paid);
    }

    private double lessPrepaid(ChargeBasis charge, double cost, ToDoubleFunction<ChargeBasis> price) {
        ChargeBasis.Prepaid prepaid = charge.prepaid();
        if (prepaid == null
                || !paysForReservations()
                || LimitEntity.allOf(prepaid.owner(), prepaid.project()).stream()
                        .map(budget::payer)
                        .noneMatch(limitEntity::equals)) {
            return cost;
        }
        return Math.max(0, cost - price.applyAsDouble(prepaid.charge().atRate(charge.rate())));
    }

    /** What a run costs if every CPU is busy throughout. */
    public double cost(ResourceCatalog catalog, Resources requested, ChargeBasis charge, double seconds) {
        return cost(catalog, requested, charge, seconds, charge.cpuSeconds(requested, seconds));
    }

    /**
     * The most that a job can cost, which is what it claims. A budget that only demotes jobs does not claim five years
     * for a job with no walltime.
     */
    public double maxCost(ResourceCatalog catalog, ResourceRequest request, ChargeBasis charge) {
        return cost(catalog, request.resources(), charge, (double) maxSeconds(request));
    }

    private long maxSeconds(ResourceRequest request) {
        return request.seconds(BuiltInResources.WALLTIME)
                .orElse(request.seconds(BuiltInResources.MAX_WALLTIME)
                        .orElse(budget.blocksJobsWhenSpent() ? ResourceRequest.FIVE_YEARS : 0));
    }

    /** What a reservation costs within an interval, whether or not it is used. */
    public double cost(ResourceCatalog catalog, Reservation reservation, long from, long until) {
        return ReservedTime.of(catalog, reservation, from, until)
                .mapToDouble(time -> cost(catalog, Resources.NONE, time.charge(), (double) time.seconds()))
                .sum();
    }

    public boolean paysForReservations() {
        return budget.settings().get(Budget.CHARGE_RESERVATIONS);
    }

    /**
     * A run belongs to the period in which it started, since its cost was claimed there. A later period pays only for
     * what is added to that.
     */
    public boolean paysFor(Run run) {
        return run.startedAt() >= budget.term().start()
                || run.carryoverAt(budget.term().start()).isPresent();
    }
}
