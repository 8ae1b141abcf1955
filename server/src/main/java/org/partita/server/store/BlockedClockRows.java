package org.partita.server.store;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.partita.core.job.JobClass;
import org.partita.core.json.Json;
import org.partita.core.state.BlockedClock;
import org.partita.core.state.Change;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;

/** Adds a batch's changes to the blocked_clocks table to the commit statement. */
final class BlockedClockRows {
    private BlockedClockRows() {}

    static void addTo(CommitStatement statement, StateStore.Batch batch) {
        Map<String, BlockedClock> stored = new LinkedHashMap<>();
        Set<String> removed = new LinkedHashSet<>();
        for (ChangeEntry entry : batch.entries()) {
            if (entry.change() instanceof Change.PutBlockedClock put) {
                stored.put(idOf(put.jobs()), put.clock());
                removed.remove(idOf(put.jobs()));
            } else if (entry.change() instanceof Change.RemoveBlockedClock remove) {
                stored.remove(idOf(remove.jobs()));
                removed.add(idOf(remove.jobs()));
            }
        }
        new BulkInsert<>("blocked_clocks", stored.entrySet())
                .text("id", Map.Entry::getKey)
                .json("record", Map.Entry::getValue)
                .addTo(statement, "ON CONFLICT (id) DO UPDATE SET record = excluded.record");
        Object ids = removed.toArray(String[]::new);
        statement.add(removed, "DELETE FROM partita.blocked_clocks WHERE id = ANY (?::text[])", ids);
    }

    /** Hashes the job class, because its own key can be too long for an index. */
    private static String idOf(JobClass jobs) {
        return UUID.nameUUIDFromBytes(Json.bytes(jobs)).toString();
    }
}
