package org.partita.commands.qstat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.commands.command.OutputPrinter;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.TableColumn;
import org.partita.commands.layout.TextTable;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.limit.LimitEntity;
import org.partita.core.limit.LimitKind;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Quantity;

/** The tables of qstat -Q, -q and -B. */
final class QueueAndServerTables {
    private static final String QUEUES = """
            Queue              Max   Tot Ena Str   Que   Run   Hld   Wat   Trn   Ext Type
            ---------------- ----- ----- --- --- ----- ----- ----- ----- ----- ----- ----
            """;
    private static final String LIMITS = """
            Queue            Memory CPU Time Walltime Node   Run   Que   Lm  State
            ---------------- ------ -------- -------- ---- ----- ----- ----  -----
            """;
    private static final String SERVERS = """
            Server             Max   Tot   Que   Run   Hld   Wat   Trn   Ext Status
            ---------------- ----- ----- ----- ----- ----- ----- ----- ----- -----------
            """;
    private static final List<String> STATES = List.of("Queued", "Running", "Held", "Waiting", "Transit", "Exiting");
    private static final Pattern STATE_COUNT = Pattern.compile("(\\w+):(\\d+)");
    private static final int RUNNING_COLUMN = 5;

    private QueueAndServerTables() {}

    /** The table of qstat -Q. */
    static TextTable<ApiObject> queues() {
        List<TableColumn<ApiObject>> columns = nameAndTotals();
        columns.add(TableColumn.right(3, queue -> queue.isTrue(Queue.ENABLED) ? "yes" : "no"));
        columns.add(TableColumn.right(3, queue -> queue.isTrue(Queue.STARTED) ? "yes" : "no"));
        columns.addAll(stateCounts());
        columns.add(TableColumn.truncating(4, queue -> queue.text(Queue.TYPE).orElse("--")));
        return new TextTable<>(QUEUES, columns);
    }

    /** The table of qstat -B. */
    static TextTable<ApiObject> servers() {
        List<TableColumn<ApiObject>> columns = nameAndTotals();
        columns.addAll(stateCounts());
        columns.add(TableColumn.left(10, server -> server.text(Server.STATE).orElse("--")));
        return new TextTable<>(SERVERS, columns);
    }

    /** Prints qstat -q. */
    static void printLimits(OutputPrinter out, String server, List<ApiObject> queues, MemoryDisplayUnit unit) {
        if (queues.isEmpty()) {
            return;
        }
        TextTable<ApiObject> table = new TextTable<>(
                LIMITS,
                List.of(
                        TableColumn.left(16, ApiObject::name),
                        TableColumn.right(
                                6,
                                queue -> resourceMax(queue, BuiltInResources.MEM)
                                        .map(unit::format)
                                        .orElse("--  ")),
                        TableColumn.right(
                                8,
                                queue -> resourceMax(queue, JobCells.CPU_TIME).orElse("--   ")),
                        TableColumn.right(
                                8,
                                queue -> resourceMax(queue, BuiltInResources.WALLTIME)
                                        .orElse("--   ")),
                        TableColumn.right(
                                4,
                                queue -> resourceMax(queue, BuiltInResources.NODECT)
                                        .orElse("-- ")),
                        TableColumn.right(5, queue -> Long.toString(running(queue))),
                        TableColumn.right(5, queue -> Long.toString(pending(queue))),
                        TableColumn.right(4, queue -> maxRunning(queue).orElse("--")),
                        TableColumn.right(
                                5,
                                queue -> (queue.isTrue(Queue.ENABLED) ? "E " : "D ")
                                        + (queue.isTrue(Queue.STARTED) ? "R" : "S"))));

        out.print("\nserver: " + server + "\n\n");
        table.print(out, queues);
        String margin = " ".repeat(table.offset(RUNNING_COLUMN));
        out.print(margin + "----- -----\n");
        out.print(margin
                + "%5s %5s\n"
                        .formatted(
                                queues.stream()
                                        .mapToLong(QueueAndServerTables::running)
                                        .sum(),
                                queues.stream()
                                        .mapToLong(QueueAndServerTables::pending)
                                        .sum()));
    }

    private static List<TableColumn<ApiObject>> nameAndTotals() {
        return new ArrayList<>(List.of(
                TableColumn.left(16, ApiObject::name),
                TableColumn.right(5, object -> maxRunning(object).orElse("0")),
                TableColumn.right(5, object -> object.text(Server.TOTAL_JOBS).orElse("0"))));
    }

    private static List<TableColumn<ApiObject>> stateCounts() {
        return STATES.stream()
                .map(state -> TableColumn.<ApiObject>right(5, object -> Long.toString(count(object, state))))
                .toList();
    }

    private static long running(ApiObject queue) {
        return count(queue, "Running");
    }

    private static long pending(ApiObject queue) {
        return count(queue, "Queued") + count(queue, "Held") + count(queue, "Waiting");
    }

    private static long count(ApiObject object, String state) {
        return STATE_COUNT
                .matcher(object.text(Server.STATE_COUNT).orElse(""))
                .results()
                .filter(entry -> entry.group(1).equals(state))
                .mapToLong(entry -> Long.parseLong(entry.group(2)))
                .sum();
    }

    private static Optional<String> resourceMax(ApiObject queue, String resource) {
        return queue.resource(Queue.RESOURCES_MAX, resource);
    }

    private static Optional<String> maxRunning(ApiObject object) {
        Stream<Long> overall = object.text(LimitKind.RUN.jobsAttribute()).stream()
                .flatMap(text -> Stream.ofNullable(
                        LimitKind.RUN.jobsAttribute().parse(text).limits().get(LimitEntity.EVERYONE)))
                .map(Quantity::amount);
        return Stream.concat(
                        overall,
                        Stream.ofNullable(object.json().get("max_running")).map(JsonNode::asLong))
                .min(Long::compare)
                .map(String::valueOf);
    }
}
