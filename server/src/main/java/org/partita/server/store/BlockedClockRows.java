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
import org.partita.server.machine.Entry;
import org.partita.server.writer.Store;

/** What a batch leaves in the table of blocked clocks. */
final class BlockedClockRows {
    private BlockedClockRows() {}

    static void addTo(CommitStatement statement, Store.Batch batch) {
        Map<String, BlockedClock> stored = new LinkedHashMap<>();
        Set<String> removed = new LinkedHashSet<>();
        for (Entry entry : batch.entries()) {
            if (entry.change() instanceof Change.PutBlockedClock put) {
                stored.put(idOf(put.jobs()), put.clock());
                removed.remove(idOf(put.jobs()));
            } else if (entry.change() instanceof Change.RemoveBlockedClock remove) {
                stored.remove(idOf(remove.jobs()));
                removed.add(idOf(remove.jobs()));
            }
        }
        new Insert<>("blocked_clocks", stored.entrySet())
                .text("id", Map.Entry::getKey)
                .json("record", Map.Entry::getValue)
                .addTo(statement, "ON CONFLICT (id) DO UPDATE SET record = excluded.record");
        Object ids = removed.toArray(String[]::new);
        statement.add(removed, "DELETE FROM partita.blocked_clocks WHERE id = ANY (?::text[])", ids);
    }

    /** A class's own key can be too long for an index. */
    private static String idOf(JobClass jobs) {
        return UUID.nameUUIDFromBytes(Json.bytes(jobs)).toString();
    }
}
