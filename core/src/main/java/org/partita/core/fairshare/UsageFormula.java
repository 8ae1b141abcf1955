package org.partita.core.fairshare;

import java.util.function.LongToDoubleFunction;
import org.partita.core.attribute.Settings;
import org.partita.core.formula.Formula;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.policy.FairshareEntity;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.ResourceCatalog;

/**
 * How one scheduler charges fairshare usage, and how that usage decays. Decay happens whenever the seconds since 1970
 * reach a multiple of the period, so every process computes the same usage for a given time, and no decay is missed or
 * repeated across a restart.
 */
public record UsageFormula(
        FairshareEntity entity, Formula formula, long decayPeriod, double decayFactor, ResourceCatalog catalog) {
    /** The CPU time, which is known only when a run has ended. */
    public static final String CPU_TIME = "cput";

    private static final double NEGLIGIBLE = 1e-12;
    private static final int MAX_DECAY_PERIODS = 1000;

    public static UsageFormula of(Settings policy, ResourceCatalog catalog) {
        return new UsageFormula(
                policy.get(PolicyAttributes.FAIRSHARE_ENTITY),
                policy.get(PolicyAttributes.FAIRSHARE_USAGE),
                policy.get(PolicyAttributes.DECAY_TIME),
                policy.get(PolicyAttributes.DECAY_FACTOR),
                catalog);
    }

    /** What a run of this length costs, before decay. */
    public double price(Job job, ChargeBasis charge, long seconds, double cpuSeconds) {
        return charge.price(formula, catalog, job.request().resources(), (double) seconds, cpuSeconds);
    }

    /** The price of a run that lasted until the given time, decayed to now. */
    double charge(Job job, long seconds, double cpuSeconds, long until, long now) {
        ChargeBasis held =
                job.activeRun().map(run -> run.placement().chargeBasis()).orElse(ChargeBasis.asRequested(1));
        LongToDoubleFunction priceOf = part ->
                price(job, held, part, part == seconds ? cpuSeconds : cpuSeconds * (double) part / (double) seconds);
        return decayedPrice(priceOf, seconds, until, now);
    }

    /** The price of a job's waits for other jobs up to the given time, decayed to now. */
    double chargeWaits(Job job, long time, long now) {
        WaitMeter waits = job.activeRun().map(Run::waits).orElse(null);
        if (waits == null) {
            return 0;
        }
        LongToDoubleFunction priceOf = part ->
                waits.charge().priceOfWait(formula, catalog, job.request().resources(), (double) part);
        return decayedPrice(priceOf, waits.secondsBy(time), waits.countedUntil(time), now);
    }

    /**
     * Splits a price among the decay periods that the run spanned, and decays each part from the end of its own period.
     */
    private double decayedPrice(LongToDoubleFunction priceOfSeconds, long seconds, long until, long now) {
        double charge = 0;
        double weight = decay(until, now);
        double later = priceOfSeconds.applyAsDouble(seconds);
        long before = seconds - Math.floorMod(until, decayPeriod);
        for (int i = 0; before > 0 && weight > NEGLIGIBLE && i < MAX_DECAY_PERIODS; i++) {
            double earlier = priceOfSeconds.applyAsDouble(before);
            charge += weight * (later - earlier);
            later = earlier;
            weight *= decayFactor;
            before -= decayPeriod;
        }
        return charge + weight * later;
    }

    double decay(long from, long to) {
        return Math.pow(
                decayFactor, (double) Math.max(0, Math.floorDiv(to, decayPeriod) - Math.floorDiv(from, decayPeriod)));
    }
}
