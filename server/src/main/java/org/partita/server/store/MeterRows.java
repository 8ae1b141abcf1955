package org.partita.server.store;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.state.Change;
import org.partita.core.state.HeldTime;
import org.partita.server.machine.Entry;
import org.partita.server.writer.Store;

/** What a batch adds to the time that was reserved or held idle, and to the time for which a server ran. */
final class MeterRows {
    private MeterRows() {}

    static void addTo(CommitStatement statement, Store.Batch batch) {
        Map<HeldTime.Key, HeldTime> held = new LinkedHashMap<>();
        Map<Long, Change.PutTerm> terms = new LinkedHashMap<>();
        List<Change.AddReservedTime> reserved = new ArrayList<>();
        for (Entry entry : batch.entries()) {
            if (entry.change() instanceof Change.AddHeldTime add) {
                held.merge(add.time().key(), add.time(), HeldTime::plus);
            } else if (entry.change() instanceof Change.AddReservedTime add) {
                reserved.add(add);
            } else if (entry.change() instanceof Change.PutTerm term) {
                terms.put(term.since(), term);
            }
        }
        new Insert<>("held_time", held.values())
                .integer("quarter", each -> each.key().quarter())
                .text("partition", each -> each.key().partition())
                .text("cause", each -> each.key().cause().text())
                .text("holder", each -> each.key().holder())
                .text("username", each -> each.key().user())
                .text("groupname", each -> each.key().group())
                .text("project", each -> each.key().project())
                .integer("started", HeldTime::since)
                .integer("ended", HeldTime::until)
                .integer("cpu_seconds", HeldTime::cpuSeconds)
                .addTo(statement, """
                        ON CONFLICT ON CONSTRAINT held_time_pkey DO UPDATE SET started = least(held_time.started, excluded.started),
                            ended = greatest(held_time.ended, excluded.ended), cpu_seconds = held_time.cpu_seconds + excluded.cpu_seconds""");
        new Insert<>("reserved_time", reserved)
                .text("reservation", each -> each.time().queue())
                .text("username", each -> each.time().owner().user())
                .text("groupname", each -> each.time().owner().group())
                .text("project", each -> each.time().project())
                .integer("started", each -> each.time().from())
                .integer("ended", each -> each.time().until())
                .integer("sign", Change.AddReservedTime::sign)
                .json("charge", each -> each.time().charge())
                .addTo(statement);
        new Insert<>("terms", terms.values())
                .integer("started", Change.PutTerm::since)
                .integer("ended", Change.PutTerm::until)
                .addTo(statement, "ON CONFLICT (started) DO UPDATE SET ended = excluded.ended");
    }
}
