package org.partita.core.state;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * What the cluster remembers of runs that have ended: the fairshare accounts, and each user's recent run times. Only
 * {@link ClusterState} changes it.
 */
public final class UsageState {
    private final Map<String, NavigableMap<String, FairshareAccount>> accounts = new TreeMap<>();
    private final Map<String, RecentRuns> recentRuns = new TreeMap<>();

    /** One scheduler's accounts, by entity. */
    public Map<String, FairshareAccount> accounts(String sched) {
        return Collections.unmodifiableMap(accounts.getOrDefault(sched, Collections.emptyNavigableMap()));
    }

    public RecentRuns recentRuns(String user) {
        RecentRuns known = recentRuns.get(user);
        return known == null ? new RecentRuns(user, List.of()) : known;
    }

    void apply(Change.OfUsage change) {
        if (change instanceof Change.PutAccount put) {
            accounts.computeIfAbsent(put.account().sched(), sched -> new TreeMap<>())
                    .put(put.account().entity(), put.account());
        } else if (change instanceof Change.RemoveAccount remove) {
            accounts.computeIfPresent(
                    remove.sched(),
                    (sched, named) -> named.remove(remove.entity()) != null && named.isEmpty() ? null : named);
        } else if (change instanceof Change.PutRecentRuns put) {
            recentRuns.put(put.runs().user(), put.runs());
        } else if (!(change instanceof Change.OfReportData)) {
            throw new IllegalArgumentException(
                    "unknown change " + change.getClass().getSimpleName());
        }
    }

    Stream<Change> asChanges() {
        return Stream.concat(
                accounts.values().stream()
                        .flatMap(named -> named.values().stream())
                        .map(Change.PutAccount::new),
                recentRuns.values().stream().map(Change.PutRecentRuns::new));
    }
}
