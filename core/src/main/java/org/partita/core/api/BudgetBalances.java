package org.partita.core.api;

import java.util.List;
import org.partita.core.json.ApiSchema;

@ApiSchema(name = "Balances", description = "The budgets that concern a caller, each for one holder.")
public record BudgetBalances(List<Balance> balances) {
    /**
     * One holder's balance in the current period.
     *
     * @param holder written as in limits: u:NAME, g:NAME or p:NAME
     * @param held the amount set aside for running jobs until they end
     * @param periodStart seconds since 1970
     */
    @ApiSchema(
            name = "BalancesBalance",
            description = "What one holder has used of a budget in the present period, and what is left.")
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
