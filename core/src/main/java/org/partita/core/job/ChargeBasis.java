package org.partita.core.job;

import org.jspecify.annotations.Nullable;
import org.partita.core.formula.Formula;
import org.partita.core.json.PinnedFormat;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * What a run or a reservation is charged for, in both budgets and fairshare.
 *
 * @param kept what it keeps from other jobs on all its nodes
 * @param strandedCpus the further CPUs that it makes unusable by taking their share of their nodes' memory
 * @param rate its nodes' charge rates, weighted by the CPUs that it pays for on each
 * @param prepaid the part that its reservation covers
 */
@PinnedFormat("database/charge")
public record ChargeBasis(
        Resources kept,
        long strandedCpus,
        double rate,
        @Nullable Prepaid prepaid) {
    private static final double MAX_PRICE = 1e100;

    /** What the budgets of a reservation's owner and project have paid for already. */
    public record Prepaid(Owner owner, String project, ChargeBasis charge) {}

    /** A basis that charges only for what was requested. */
    public static ChargeBasis asRequested(double rate) {
        return new ChargeBasis(Resources.NONE, 0, rate, null);
    }

    public ChargeBasis atRate(double other) {
        return new ChargeBasis(kept, strandedCpus, other, prepaid);
    }

    /** The most CPU time that the run could use in the given number of seconds. */
    public double cpuSeconds(Resources requested, double seconds) {
        return seconds
                * (double) Math.max(requested.amount(BuiltInResources.NCPUS), kept.amount(BuiltInResources.NCPUS));
    }

    /**
     * Evaluates a usage formula. Each resource counts as requested or as kept, whichever is more. A formula that prices
     * memory itself ignores stranded CPUs.
     */
    public double price(
            Formula formula, ResourceCatalog catalog, Resources requested, double seconds, double cpuSeconds) {
        long stranded = formula.names().contains(BuiltInResources.MEM) ? 0 : strandedCpus;
        double price = formula.evaluate(name -> switch (name) {
            case BuiltInResources.WALLTIME -> seconds;
            case BuiltInResources.CPUT -> cpuSeconds;
            case BuiltInResources.NCPUS -> amount(catalog, requested, name) + (double) stranded;
            default -> amount(catalog, requested, name);
        });
        return rate * Math.max(0, Math.min(MAX_PRICE, price));
    }

    /** The price of additional time, without the flat fee that a formula charges once for each run. */
    public double priceOfTime(
            Formula formula, ResourceCatalog catalog, Resources requested, double seconds, double cpuSeconds) {
        return Math.max(
                0, price(formula, catalog, requested, seconds, cpuSeconds) - price(formula, catalog, requested, 0, 0));
    }

    /**
     * The price of keeping these resources, and no others that were requested, while a run waits. What the formula
     * charges for time alone is left out, since a run that keeps nothing is in no other job's way.
     */
    public double priceOfWait(Formula formula, ResourceCatalog catalog, Resources requested, double seconds) {
        if (seconds == 0) {
            return 0;
        }
        Resources nonConsumables = catalog.filter(requested, def -> !def.isPooled());
        return Math.max(
                0,
                priceOfTime(formula, catalog, nonConsumables, seconds, 0)
                        - asRequested(rate).priceOfTime(formula, catalog, nonConsumables, seconds, 0));
    }

    private double amount(ResourceCatalog catalog, Resources asked, String name) {
        double requested = Formula.numericValue(catalog.valueIn(asked, name));
        Value held = catalog.valueIn(kept, name);
        return held == null ? requested : Math.max(requested, Formula.numericValue(held));
    }
}
