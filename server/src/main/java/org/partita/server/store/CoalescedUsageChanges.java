package org.partita.server.store;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.BudgetSpending;
import org.partita.core.state.Change;
import org.partita.core.state.FairshareAccount;
import org.partita.core.state.RecentRuns;

/** The net effect of a batch on the rows of fairshare accounts, budget spending and recent runs. */
final class CoalescedUsageChanges {
    private final Map<Change.RemoveAccount, FairshareAccount> accounts = new LinkedHashMap<>();
    private final Set<Change.RemoveAccount> removed = new LinkedHashSet<>();
    private final Map<String, RecentRuns> recentRuns = new LinkedHashMap<>();

    private final Map<BudgetAccount.Key, BudgetSpending> spendings = new LinkedHashMap<>();

    void add(Change.OfUsage change) {
        if (change instanceof Change.PutSpending put) {
            spendings.put(
                    new BudgetAccount.Key(
                            put.spending().budget(), put.spending().holder()),
                    put.spending());
        } else if (change instanceof Change.PutAccount put) {
            Change.RemoveAccount key = new Change.RemoveAccount(
                    put.account().sched(), put.account().entity());
            accounts.put(key, put.account());
            removed.remove(key);
        } else if (change instanceof Change.RemoveAccount remove) {
            accounts.remove(remove);
            removed.add(remove);
        } else if (change instanceof Change.PutRecentRuns put) {
            recentRuns.put(put.runs().user(), put.runs());
        }
    }

    Collection<FairshareAccount> accounts() {
        return accounts.values();
    }

    Collection<Change.RemoveAccount> removedAccounts() {
        return removed;
    }

    Collection<RecentRuns> recentRuns() {
        return recentRuns.values();
    }

    /** Returns the spendings to store if the argument is true, or else those to delete because they are zero. */
    List<BudgetSpending> spendings(boolean stored) {
        return spendings.values().stream()
                .filter(spending -> (spending.amount() != 0) == stored)
                .toList();
    }
}
