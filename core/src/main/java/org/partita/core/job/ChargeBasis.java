package org.partita.core.job;

import org.jspecify.annotations.Nullable;
import org.partita.core.formula.Formula;
import org.partita.core.json.PinnedFormat;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * What a run or a reservation is charged for, in budgets and in fairshare alike.
 *
 * @param kept what it keeps from others on all its nodes
 * @param strandedCpus the further CPUs whose share of their nodes' memory it takes
 * @param rate its nodes' charge rates, weighted by the CPUs that it pays for on each
 * @param prepaid the part that its reservation covers
 */
@PinnedFormat("database/charge")
public record ChargeBasis(
        Resources kept,
        long strandedCpus,
        double rate,
        @Nullable Prepaid prepaid) {
    private static final double LARGEST_PRICE = 1e100;

    /** What the budgets of a reservation's owner and project have paid for already. */
    public record Prepaid(Owner owner, String project, ChargeBasis charge) {}

    /** For no more than what is asked for. */
    public static ChargeBasis asAsked(double rate) {
        return new ChargeBasis(Resources.NONE, 0, rate, null);
    }

    public ChargeBasis atRate(double other) {
        return new ChargeBasis(kept, strandedCpus, other, prepaid);
    }

    /** The CPU time that it could use in some seconds. */
    public double cpuSeconds(Resources asked, double seconds) {
        return seconds * (double) Math.max(asked.amount(BuiltIn.NCPUS), kept.amount(BuiltIn.NCPUS));
    }

    /** Each resource counts as asked for or as kept, whichever is more. A formula that prices memory itself ignores stranded CPUs. */
    public double price(Formula formula, Catalog catalog, Resources asked, double seconds, double cpuSeconds) {
        long stranded = formula.names().contains(BuiltIn.MEM) ? 0 : strandedCpus;
        double price = formula.evaluate(name -> switch (name) {
            case BuiltIn.WALLTIME -> seconds;
            case BuiltIn.CPUT -> cpuSeconds;
            case BuiltIn.NCPUS -> amount(catalog, asked, name) + (double) stranded;
            default -> amount(catalog, asked, name);
        });
        return rate * Math.max(0, Math.min(LARGEST_PRICE, price));
    }

    /** The price of more time, without what a formula charges once for each run. */
    public double priceOfTime(Formula formula, Catalog catalog, Resources asked, double seconds, double cpuSeconds) {
        return Math.max(0, price(formula, catalog, asked, seconds, cpuSeconds) - price(formula, catalog, asked, 0, 0));
    }

    /**
     * The price of keeping this, and nothing else that was asked for, while a run waits. What a formula charges for time alone is left
     * out, since a run that keeps nothing is in nobody's way.
     */
    public double priceOfWait(Formula formula, Catalog catalog, Resources asked, double seconds) {
        if (seconds == 0) {
            return 0;
        }
        Resources traits = catalog.filter(asked, def -> !def.isPooled());
        return Math.max(
                0,
                priceOfTime(formula, catalog, traits, seconds, 0)
                        - asAsked(rate).priceOfTime(formula, catalog, traits, seconds, 0));
    }

    private double amount(Catalog catalog, Resources asked, String name) {
        double requested = Formula.number(catalog.valueIn(asked, name));
        Value held = catalog.valueIn(kept, name);
        return held == null ? requested : Math.max(requested, Formula.number(held));
    }
}
