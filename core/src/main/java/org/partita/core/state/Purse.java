package org.partita.core.state;

import org.partita.core.cluster.Budget;
import org.partita.core.job.Run;
import org.partita.core.limit.Holder;

/** One holder's part of a budget. */
public record Purse(Budget budget, Holder holder) {
    /** Stays the same when the budget is changed. */
    public record Key(String budget, Holder holder) {}

    public Key key() {
        return new Key(budget.name(), holder);
    }

    /** A run belongs to the period in which it started, since its cost was held there. */
    public boolean paysFor(Run run) {
        return run.startedAt() >= budget.term().start();
    }
}
