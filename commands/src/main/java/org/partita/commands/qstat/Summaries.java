package org.partita.commands.qstat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.commands.command.Printer;
import org.partita.commands.layout.Column;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.Table;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.limit.Family;
import org.partita.core.limit.Holder;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Quantity;

/** The tables of queues and of the server. */
final class Summaries {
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

    private Summaries() {}

    /** The table of qstat -Q. */
    static Table<Status> queues() {
        List<Column<Status>> columns = nameAndTotals();
        columns.add(Column.right(3, queue -> queue.is(Queue.ENABLED) ? "yes" : "no"));
        columns.add(Column.right(3, queue -> queue.is(Queue.STARTED) ? "yes" : "no"));
        columns.addAll(stateCounts());
        columns.add(Column.cut(4, queue -> queue.text(Queue.TYPE).orElse("--")));
        return new Table<>(QUEUES, columns);
    }

    /** The table of qstat -B. */
    static Table<Status> servers() {
        List<Column<Status>> columns = nameAndTotals();
        columns.addAll(stateCounts());
        columns.add(Column.left(10, server -> server.text(Server.STATE).orElse("--")));
        return new Table<>(SERVERS, columns);
    }

    /** Prints qstat -q. */
    static void printLimits(Printer out, String server, List<Status> queues, SizeUnit unit) {
        if (queues.isEmpty()) {
            return;
        }
        Table<Status> table = new Table<>(
                LIMITS,
                List.of(
                        Column.left(16, Status::name),
                        Column.right(
                                6,
                                queue ->
                                        most(queue, BuiltIn.MEM).map(unit::show).orElse("--  ")),
                        Column.right(8, queue -> most(queue, JobCells.CPU_TIME).orElse("--   ")),
                        Column.right(8, queue -> most(queue, BuiltIn.WALLTIME).orElse("--   ")),
                        Column.right(4, queue -> most(queue, BuiltIn.NODECT).orElse("-- ")),
                        Column.right(5, queue -> Long.toString(running(queue))),
                        Column.right(5, queue -> Long.toString(pending(queue))),
                        Column.right(4, queue -> mostRunning(queue).orElse("--")),
                        Column.right(
                                5,
                                queue -> (queue.is(Queue.ENABLED) ? "E " : "D ")
                                        + (queue.is(Queue.STARTED) ? "R" : "S"))));
        queues.forEach(table::add);
        out.print("\nserver: " + server + "\n\n");
        table.print(out);
        String margin = " ".repeat(table.offset(RUNNING_COLUMN));
        out.print(margin + "----- -----\n");
        out.print(margin
                + "%5s %5s\n"
                        .formatted(
                                queues.stream().mapToLong(Summaries::running).sum(),
                                queues.stream().mapToLong(Summaries::pending).sum()));
    }

    private static List<Column<Status>> nameAndTotals() {
        return new ArrayList<>(List.of(
                Column.left(16, Status::name),
                Column.right(5, object -> mostRunning(object).orElse("0")),
                Column.right(5, object -> object.text(Server.TOTAL_JOBS).orElse("0"))));
    }

    private static List<Column<Status>> stateCounts() {
        return STATES.stream()
                .map(state -> Column.<Status>right(5, object -> Long.toString(count(object, state))))
                .toList();
    }

    private static long running(Status queue) {
        return count(queue, "Running");
    }

    private static long pending(Status queue) {
        return count(queue, "Queued") + count(queue, "Held") + count(queue, "Waiting");
    }

    private static long count(Status object, String state) {
        return STATE_COUNT
                .matcher(object.text(Server.STATE_COUNT).orElse(""))
                .results()
                .filter(entry -> entry.group(1).equals(state))
                .mapToLong(entry -> Long.parseLong(entry.group(2)))
                .sum();
    }

    private static Optional<String> most(Status queue, String resource) {
        return queue.resource(Queue.RESOURCES_MAX, resource);
    }

    private static Optional<String> mostRunning(Status object) {
        Stream<Long> overall = object.text(Family.RUN.jobs()).stream()
                .flatMap(text ->
                        Stream.ofNullable(Family.RUN.jobs().parse(text).limits().get(Holder.EVERYONE)))
                .map(Quantity::amount);
        return Stream.concat(
                        overall,
                        Stream.ofNullable(object.json().get("max_running")).map(JsonNode::asLong))
                .min(Long::compare)
                .map(String::valueOf);
    }
}
