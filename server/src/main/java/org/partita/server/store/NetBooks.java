package org.partita.server.store;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.partita.core.state.Account;
import org.partita.core.state.Change;
import org.partita.core.state.Purse;
import org.partita.core.state.RecentRuns;
import org.partita.core.state.Spending;

/** What a batch leaves in the rows of the books. */
final class NetBooks {
    private final Map<Change.RemoveAccount, Account> accounts = new LinkedHashMap<>();
    private final Set<Change.RemoveAccount> removed = new LinkedHashSet<>();
    private final Map<String, RecentRuns> recentRuns = new LinkedHashMap<>();

    private final Map<Purse.Key, Spending> spendings = new LinkedHashMap<>();

    void add(Change.OfBooks change) {
        if (change instanceof Change.PutSpending put) {
            spendings.put(new Purse.Key(put.spending().budget(), put.spending().holder()), put.spending());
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

    Collection<Account> accounts() {
        return accounts.values();
    }

    Collection<Change.RemoveAccount> removedAccounts() {
        return removed;
    }

    Collection<RecentRuns> recentRuns() {
        return recentRuns.values();
    }

    /** Those to store, or else those to forget. */
    List<Spending> spendings(boolean stored) {
        return spendings.values().stream()
                .filter(spending -> (spending.amount() != 0) == stored)
                .toList();
    }
}
