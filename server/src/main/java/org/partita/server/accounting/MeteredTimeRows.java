package org.partita.server.accounting;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.state.Change;
import org.partita.core.state.ClaimedIdleTime;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.BulkInsert;
import org.partita.server.store.CommitStatement;

/** Adds a batch's reserved time, claimed idle time and server uptime to the commit statement. */
public final class MeteredTimeRows {
    private MeteredTimeRows() {}

    public static void addTo(CommitStatement statement, StateStore.Batch batch) {
        Map<ClaimedIdleTime.Key, ClaimedIdleTime> claimed = new LinkedHashMap<>();
        Map<Long, Change.PutServerUptime> uptimes = new LinkedHashMap<>();
        List<Change.AddReservedTime> reserved = new ArrayList<>();
        for (ChangeEntry entry : batch.entries()) {
            if (entry.change() instanceof Change.AddClaimedIdleTime add) {
                claimed.merge(add.time().key(), add.time(), ClaimedIdleTime::plus);
            } else if (entry.change() instanceof Change.AddReservedTime add) {
                reserved.add(add);
            } else if (entry.change() instanceof Change.PutServerUptime uptime) {
                uptimes.put(uptime.since(), uptime);
            } else if (entry.change() instanceof Change.OfReportData unknown) {
                throw new IllegalArgumentException(
                        "no table stores " + unknown.getClass().getSimpleName());
            }
        }
        new BulkInsert<>("held_time", claimed.values())
                .integer("quarter", each -> each.key().quarter())
                .text("partition", each -> each.key().partition())
                .text("cause", each -> each.key().cause().text())
                .text("holder", each -> each.key().holder())
                .text("username", each -> each.key().user())
                .text("groupname", each -> each.key().group())
                .text("project", each -> each.key().project())
                .integer("started", ClaimedIdleTime::since)
                .integer("ended", ClaimedIdleTime::until)
                .integer("cpu_seconds", ClaimedIdleTime::cpuSeconds)
                .addTo(statement, """
                        ON CONFLICT ON CONSTRAINT held_time_pkey DO UPDATE SET started = least(held_time.started, excluded.started),
                            ended = greatest(held_time.ended, excluded.ended), cpu_seconds = held_time.cpu_seconds + excluded.cpu_seconds""");
        new BulkInsert<>("reserved_time", reserved)
                .text("reservation", each -> each.time().queue())
                .text("username", each -> each.time().owner().user())
                .text("groupname", each -> each.time().owner().group())
                .text("project", each -> each.time().project())
                .integer("started", each -> each.time().from())
                .integer("ended", each -> each.time().until())
                .integer("sign", Change.AddReservedTime::sign)
                .json("charge", each -> each.time().charge())
                .addTo(statement);
        new BulkInsert<>("terms", uptimes.values())
                .integer("started", Change.PutServerUptime::since)
                .integer("ended", Change.PutServerUptime::until)
                .addTo(statement, "ON CONFLICT (started) DO UPDATE SET ended = excluded.ended");
    }
}
