package org.partita.server.store;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.Json;

/** Rows for one table, sent as an array for each column. */
final class Insert<T> {
    private final String table;
    private final Collection<T> rows;
    private final StringJoiner names = new StringJoiner(", ");
    private final StringJoiner arrays = new StringJoiner(", ");
    private final List<Object> values = new ArrayList<>();

    Insert(String table, Collection<T> rows) {
        this.table = table;
        this.rows = rows;
    }

    Insert<T> integer(String name, Function<T, @Nullable Long> value) {
        return column(name, "?::int8[]", rows.stream().map(value).toArray(Long[]::new));
    }

    Insert<T> real(String name, Function<T, Double> value) {
        return column(name, "?::float8[]", rows.stream().map(value).toArray(Double[]::new));
    }

    Insert<T> text(String name, Function<T, @Nullable String> value) {
        return column(name, "?::text[]", rows.stream().map(value).toArray(String[]::new));
    }

    Insert<T> json(String name, Function<T, Object> value) {
        return column(
                name,
                "?::text[]::jsonb[]",
                rows.stream().map(value).map(Json::text).toArray(String[]::new));
    }

    void addTo(CommitStatement statement, String onConflict) {
        statement.add(
                rows,
                "INSERT INTO partita." + table + " (" + names + ") SELECT * FROM unnest(" + arrays + ") " + onConflict,
                values.toArray());
    }

    private Insert<T> column(String name, String array, Object column) {
        names.add(name);
        arrays.add(array);
        values.add(column);
        return this;
    }
}
