package org.partita.server.accounting;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.Change;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;
import org.partita.server.store.CommitStatement;

/**
 * Maintains the history of nodes in node_spans. A change to any recorded column ends the node's open span and begins
 * the next.
 */
public final class NodeHistoryRows {
    private static final String CHANGES = """
            (SELECT node, to_timestamp(at) AS at, partition, state, ncpus, ngpus, mem_bytes
             FROM unnest(?::text[], ?::int8[], ?::text[], ?::text[], ?::int8[], ?::int8[], ?::int8[])
                 AS t (node, at, partition, state, ncpus, ngpus, mem_bytes)) AS new""";
    /** LIMIT 1 keeps this one index probe for each node, whatever size the table had when the query plan was made. */
    private static final String OPEN_SPAN = """
            LATERAL (SELECT ctid, * FROM partita.node_spans WHERE node = new.node AND ended_at IS NULL LIMIT 1) old""";

    private static final String DIFFERS = """
            (old.partition, old.state, old.ncpus, old.ngpus, old.mem_bytes)
                IS DISTINCT FROM (new.partition, new.state, new.ncpus, new.ngpus, new.mem_bytes)""";
    // A clock that was set back must not make spans overlap.
    private static final String BOUNDARY_TIME = "greatest(new.at, old.started_at)";

    private static final String END_SPAN = """
            UPDATE partita.node_spans span SET ended_at = %s FROM %s, %s
            WHERE span.ctid = old.ctid AND %s""".formatted(BOUNDARY_TIME, CHANGES, OPEN_SPAN, DIFFERS);
    private static final String BEGIN_SPAN = """
            INSERT INTO partita.node_spans
            SELECT new.node, %s, NULL, new.partition, new.state, new.ncpus, new.ngpus, new.mem_bytes
            FROM %s LEFT JOIN %s ON true
            WHERE new.state IS NOT NULL AND %s""".formatted(BOUNDARY_TIME, CHANGES, OPEN_SPAN, DIFFERS);

    /** A node's state at the end of a batch. It is empty if the node was deleted or its mom has never connected. */
    private record FinalState(long at, Optional<Node> node) {}

    private NodeHistoryRows() {}

    public static void addTo(CommitStatement statement, StateStore.Batch batch) {
        Map<String, FinalState> byName = new LinkedHashMap<>();
        for (ChangeEntry entry : batch.entries()) {
            if (entry.change() instanceof Change.PutObject putObject && putObject.object() instanceof Node node) {
                byName.put(
                        node.name(),
                        new FinalState(entry.at(), node.hardware() == null ? Optional.empty() : Optional.of(node)));
            } else if (entry.change() instanceof Change.RemoveObject removeObject
                    && removeObject.kind() == ObjectKind.NODE) {
                byName.put(removeObject.name(), new FinalState(entry.at(), Optional.empty()));
            }
        }
        Collection<FinalState> rows = byName.values();
        Object[] columns = {
            byName.keySet().toArray(String[]::new),
            rows.stream().map(FinalState::at).toArray(Long[]::new),
            column(rows, Node::partition).toArray(String[]::new),
            column(rows, node -> node.condition().text()).toArray(String[]::new),
            amounts(rows, BuiltInResources.NCPUS),
            amounts(rows, NodeHardware.NGPUS),
            amounts(rows, BuiltInResources.MEM)
        };
        statement.add(rows, END_SPAN, columns);
        statement.add(rows, BEGIN_SPAN, columns);
    }

    private static Long[] amounts(Collection<FinalState> rows, String resource) {
        return column(rows, node -> node.available().amount(resource)).toArray(Long[]::new);
    }

    private static <T> Stream<@Nullable T> column(Collection<FinalState> rows, Function<Node, T> value) {
        return rows.stream().map(row -> row.node().map(value).orElse(null));
    }
}
