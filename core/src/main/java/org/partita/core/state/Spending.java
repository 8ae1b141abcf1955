package org.partita.core.state;

import org.partita.core.limit.Holder;

/**
 * What one holder has been charged under one budget.
 *
 * @param since the start of the period; it counts for nothing in any other
 */
public record Spending(String budget, Holder holder, long since, double amount) {}
