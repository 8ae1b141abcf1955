package org.partita.server.store;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Hardware;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.Change;
import org.partita.server.machine.Entry;
import org.partita.server.writer.Store;

/** Keeps the history of nodes: a change of what it records ends a node's open span and begins the next. */
final class NodeSpans {
    private static final String CHANGES = """
            (SELECT node, to_timestamp(at) AS at, partition, state, ncpus, ngpus, mem_bytes
             FROM unnest(?::text[], ?::int8[], ?::text[], ?::text[], ?::int8[], ?::int8[], ?::int8[])
                 AS t (node, at, partition, state, ncpus, ngpus, mem_bytes)) AS new""";
    /** The limit keeps it one probe for each node, whatever size the table had when the plan was made. */
    private static final String OPEN = """
            LATERAL (SELECT ctid, * FROM partita.node_spans WHERE node = new.node AND ended_at IS NULL LIMIT 1) old""";

    private static final String DIFFERS = """
            (old.partition, old.state, old.ncpus, old.ngpus, old.mem_bytes)
                IS DISTINCT FROM (new.partition, new.state, new.ncpus, new.ngpus, new.mem_bytes)""";
    // A clock that was set back must not make spans overlap.
    private static final String WHEN = "greatest(new.at, old.started_at)";

    private static final String END = """
            UPDATE partita.node_spans span SET ended_at = %s FROM %s, %s
            WHERE span.ctid = old.ctid AND %s""".formatted(WHEN, CHANGES, OPEN, DIFFERS);
    private static final String BEGIN = """
            INSERT INTO partita.node_spans
            SELECT new.node, %s, NULL, new.partition, new.state, new.ncpus, new.ngpus, new.mem_bytes
            FROM %s LEFT JOIN %s ON true
            WHERE new.state IS NOT NULL AND %s""".formatted(WHEN, CHANGES, OPEN, DIFFERS);

    /** What a batch leaves of a node: nothing, if it was deleted or its mom has yet to connect. */
    private record Last(long at, Optional<Node> node) {}

    private NodeSpans() {}

    static void addTo(CommitStatement statement, Store.Batch batch) {
        Map<String, Last> byName = new LinkedHashMap<>();
        for (Entry entry : batch.entries()) {
            if (entry.change() instanceof Change.Put put && put.object() instanceof Node node) {
                byName.put(
                        node.name(),
                        new Last(entry.at(), node.hardware() == null ? Optional.empty() : Optional.of(node)));
            } else if (entry.change() instanceof Change.Remove remove && remove.kind() == Kind.NODE) {
                byName.put(remove.name(), new Last(entry.at(), Optional.empty()));
            }
        }
        Collection<Last> rows = byName.values();
        Object[] columns = {
            byName.keySet().toArray(String[]::new),
            rows.stream().map(Last::at).toArray(Long[]::new),
            column(rows, Node::partition).toArray(String[]::new),
            column(rows, node -> node.condition().text()).toArray(String[]::new),
            amounts(rows, BuiltIn.NCPUS),
            amounts(rows, Hardware.NGPUS),
            amounts(rows, BuiltIn.MEM)
        };
        statement.add(rows, END, columns);
        statement.add(rows, BEGIN, columns);
    }

    private static Long[] amounts(Collection<Last> rows, String resource) {
        return column(rows, node -> node.available().amount(resource)).toArray(Long[]::new);
    }

    private static <T> Stream<@Nullable T> column(Collection<Last> rows, Function<Node, T> value) {
        return rows.stream().map(row -> row.node().map(value).orElse(null));
    }
}
