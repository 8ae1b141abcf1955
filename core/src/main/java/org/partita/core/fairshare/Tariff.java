package org.partita.core.fairshare;

import java.util.function.LongToDoubleFunction;
import org.partita.core.attribute.Settings;
import org.partita.core.formula.Formula;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.policy.Entity;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.Catalog;

/**
 * How one scheduler charges. Usage decays whenever the seconds since 1970 reach a multiple of the period, so every
 * process works out the same usage for any time, and no decay is missed or repeated across a restart.
 */
public record Tariff(Entity entity, Formula formula, long period, double factor, Catalog catalog) {
    /** Known only when a run has ended. */
    public static final String CPU_TIME = "cput";

    private static final double NEGLIGIBLE = 1e-12;
    private static final int MOST_PERIODS = 1000;

    public static Tariff of(Settings policy, Catalog catalog) {
        return new Tariff(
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

    /** What is left now of the price of a run that went on until some time. */
    double charge(Job job, long seconds, double cpuSeconds, long until, long now) {
        ChargeBasis held =
                job.activeRun().map(run -> run.placement().chargedFor()).orElse(ChargeBasis.asAsked(1));
        return decayed(
                part -> price(
                        job, held, part, part == seconds ? cpuSeconds : cpuSeconds * (double) part / (double) seconds),
                seconds,
                until,
                now);
    }

    /** The same for its waits for other jobs up to some time. */
    double chargeWaits(Job job, long time, long now) {
        return job.activeRun()
                .map(Run::waits)
                .map(waits -> decayed(
                        part -> waits.charge()
                                .priceOfWait(formula, catalog, job.request().resources(), (double) part),
                        waits.secondsBy(time),
                        waits.countedUntil(time),
                        now))
                .orElse(0.0);
    }

    /** Each period's part of a price decays from that period's end. */
    private double decayed(LongToDoubleFunction priceOfSeconds, long seconds, long until, long now) {
        double charge = 0;
        double weight = decay(until, now);
        double later = priceOfSeconds.applyAsDouble(seconds);
        long before = seconds - Math.floorMod(until, period);
        for (int i = 0; before > 0 && weight > NEGLIGIBLE && i < MOST_PERIODS; i++) {
            double earlier = priceOfSeconds.applyAsDouble(before);
            charge += weight * (later - earlier);
            later = earlier;
            weight *= factor;
            before -= period;
        }
        return charge + weight * later;
    }

    double decay(long from, long to) {
        return Math.pow(factor, (double) Math.max(0, Math.floorDiv(to, period) - Math.floorDiv(from, period)));
    }
}
