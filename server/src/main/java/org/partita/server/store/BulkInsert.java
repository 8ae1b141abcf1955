package org.partita.server.store;

import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.Json;
import org.partita.core.value.Text;

/**
 * Inserts many rows into one table, with one array parameter for each column. The arrays are unnested in the select
 * list, because FROM would first copy each of them. Rows are inserted in their given order.
 */
public final class BulkInsert<T> {
    private final String table;
    private final Collection<T> rows;
    private final StringJoiner names = new StringJoiner(", ");
    private final StringJoiner selected = new StringJoiner(", ");
    private final List<Object> values = new ArrayList<>();

    public BulkInsert(String table, Collection<T> rows) {
        this.table = table;
        this.rows = rows;
    }

    public BulkInsert<T> integer(String name, Function<T, @Nullable Number> value) {
        return column(name, "unnest(?::int8[])", row -> widened(value.apply(row)), Long[]::new);
    }

    /** Adds a timestamp column, given in seconds since 1970. */
    public BulkInsert<T> time(String name, Function<T, @Nullable Long> value) {
        return column(name, "to_timestamp(unnest(?::int8[]))", value, Long[]::new);
    }

    public BulkInsert<T> real(String name, Function<T, @Nullable Double> value) {
        return column(name, "unnest(?::float8[])", value, Double[]::new);
    }

    /**
     * Replaces characters that PostgreSQL's text type cannot store. Requests with them are refused, but 0.1.0 stored
     * some, and daemons may report them.
     */
    public BulkInsert<T> text(String name, Function<T, @Nullable String> value) {
        return column(
                name,
                "unnest(?::text[])",
                value.andThen(text -> text == null ? null : Text.replaceUnstorable(text)),
                String[]::new);
    }

    public BulkInsert<T> bytes(String name, Function<T, byte[]> value) {
        return column(name, "unnest(?::bytea[])", row -> Buffer.buffer(value.apply(row)), Buffer[]::new);
    }

    public BulkInsert<T> json(String name, Function<T, @Nullable Object> value) {
        return column(name, "unnest(?::text[])::json", row -> jsonOf(value.apply(row)), String[]::new);
    }

    public BulkInsert<T> jsonb(String name, Function<T, Object> value) {
        return column(name, "unnest(?::text[])::jsonb", row -> jsonOf(value.apply(row)), String[]::new);
    }

    public void addTo(CommitStatement statement) {
        addTo(statement, "");
    }

    public void addTo(CommitStatement statement, String onConflict) {
        if (!rows.isEmpty()) {
            statement.add(
                    rows,
                    "INSERT INTO partita." + table + " (" + names + ") SELECT " + selected + " " + onConflict,
                    values.toArray());
        }
    }

    private <V> BulkInsert<T> column(
            String name, String expression, Function<T, @Nullable V> value, IntFunction<V[]> array) {
        if (!rows.isEmpty()) {
            names.add(name);
            selected.add(expression);
            values.add(rows.stream().map(value).toArray(array));
        }
        return this;
    }

    private static @Nullable Long widened(@Nullable Number number) {
        return number == null ? null : number.longValue();
    }

    private static @Nullable String jsonOf(@Nullable Object value) {
        return value == null ? null : Json.text(value);
    }
}
