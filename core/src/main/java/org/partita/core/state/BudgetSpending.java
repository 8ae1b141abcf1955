package org.partita.core.state;

import org.partita.core.limit.LimitEntity;

/**
 * What one user, group or project has been charged under one budget.
 *
 * @param since the start of the budget period; the amount does not count in any other period
 */
public record BudgetSpending(String budget, LimitEntity holder, long since, double amount) {}
