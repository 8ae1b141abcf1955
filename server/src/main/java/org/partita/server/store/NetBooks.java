package org.partita.server.store;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.partita.core.state.Account;
import org.partita.core.state.Change;
import org.partita.core.state.RecentRuns;

/** What a batch leaves in the rows of the books. */
final class NetBooks {
    private final Map<Change.RemoveAccount, Account> accounts = new LinkedHashMap<>();
    private final Set<Change.RemoveAccount> removed = new LinkedHashSet<>();
    private final Map<String, RecentRuns> recentRuns = new LinkedHashMap<>();

    void add(Change.OfBooks change) {
        if (change instanceof Change.PutAccount put) {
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
}
