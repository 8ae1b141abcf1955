package org.partita.server.config.check;

import io.vertx.core.Future;
import io.vertx.sqlclient.Row;
import io.vertx.sqlclient.Tuple;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ConfigChange;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.BulkInsert;
import org.partita.server.store.CommitStatement;
import org.partita.server.store.QueryPool;

/** The log of configuration changes, from which nothing is ever deleted. */
public record ConfigChangeLog(QueryPool pool) {
    /**
     * Selects changes. A null field matches everything.
     *
     * @param user the actor, with or without @host
     * @param attribute with or without .resource, in any letter case
     */
    public record Filter(
            @Nullable String kind,
            @Nullable String name,
            @Nullable String attribute,
            @Nullable String user) {}

    public static void addTo(CommitStatement statement, StateStore.Batch batch) {
        record Line(ChangeEntry entry, AttributeChange of) {}
        List<Line> lines = new ArrayList<>();
        batch.entries()
                .forEach(entry ->
                        entry.records(AttributeChange.class).forEach(each -> lines.add(new Line(entry, each))));
        new BulkInsert<>("config_changes", lines)
                .time("at", line -> line.entry().at())
                .text("actor", line -> line.entry().actor().text())
                .text("action", line -> line.of().action().text())
                .text("kind", line -> line.of().kind().keyword())
                .text("name", line -> line.of().name())
                .text("attribute", line -> line.of().attribute())
                .text("old_value", line -> line.of().before())
                .text("new_value", line -> line.of().after())
                .addTo(statement);
    }

    public Future<ConfigChange.Page> latest(Filter filter, long before, int limit) {
        return pool.list(
                        """
                        SELECT id, extract(epoch FROM at)::int8, actor, action, kind, name, attribute, old_value, new_value
                        FROM partita.config_changes
                        WHERE id < $1 AND ($3::text IS NULL OR kind = $3) AND ($4::text IS NULL OR name = $4)
                          AND ($5::text IS NULL OR lower($5) IN (lower(attribute), lower(split_part(attribute, '.', 1))))
                          AND ($6::text IS NULL OR $6 IN (actor, regexp_replace(actor, '@[^@]*$', '')))
                        ORDER BY id DESC LIMIT $2""",
                        Tuple.of(before, limit + 1, filter.kind(), filter.name(), filter.attribute(), filter.user()),
                        ConfigChangeLog::change)
                .map(rows -> new ConfigChange.Page(
                        rows.stream()
                                .limit(limit)
                                .sorted(Comparator.comparingLong(ConfigChange::id))
                                .toList(),
                        rows.size() > limit));
    }

    private static ConfigChange change(Row row) {
        return new ConfigChange(
                row.getLong(0),
                row.getLong(1),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getString(6),
                row.getString(7),
                row.getString(8));
    }
}
