package org.partita.core.api;

import java.util.List;

/** The budgets that concern a caller, each for one holder. */
public record Balances(List<Balance> balances) {
    /**
     * One holder's standing in the present period.
     *
     * @param holder as in limits: u:NAME, g:NAME or p:NAME
     * @param held by jobs that are running, until they end
     * @param periodStart seconds since 1970
     */
    public record Balance(
            String budget,
            String holder,
            String formula,
            String whenSpent,
            long periodStart,
            long periodEnd,
            double allowance,
            double used,
            double held,
            double left) {}
}
