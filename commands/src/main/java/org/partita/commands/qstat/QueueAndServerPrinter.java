package org.partita.commands.qstat;

import static org.partita.commands.qstat.QstatOptions.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.partita.commands.command.CommandContext;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.layout.AttributeFormatter;
import org.partita.commands.layout.TextTable;
import org.partita.commands.query.ConfigObjectList;
import org.partita.commands.query.PbsDestination;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** Prints the status of queues or of the server. Each method returns the refusals that it met. */
final class QueueAndServerPrinter {
    private final CommandContext context;
    private final List<Refusal> refusals = new ArrayList<>();

    QueueAndServerPrinter(CommandContext context) {
        this.context = context;
    }

    List<Refusal> printServer() {
        ConfigObjectList all = ConfigObjectList.fetch(context.server(), ObjectKind.SERVER);
        List<ApiObject> chosen = choose(all, operand -> {
            PbsDestination.requireThisServer(context.server(), operand.replaceFirst("^@", ""));
            return all.objects();
        });
        return print(all.server(), chosen, ObjectKind.SERVER, "Server", QueueAndServerTables.servers());
    }

    List<Refusal> printQueues() {
        ConfigObjectList all = ConfigObjectList.fetch(context.server(), ObjectKind.QUEUE);
        return print(all.server(), chooseQueues(all), ObjectKind.QUEUE, "Queue", QueueAndServerTables.queues());
    }

    List<Refusal> printLimits() {
        ConfigObjectList all = ConfigObjectList.fetch(context.server(), ObjectKind.QUEUE);
        QueueAndServerTables.printLimits(context.out(), all.server(), chooseQueues(all), unit(context.arguments()));
        return refusals;
    }

    private List<ApiObject> chooseQueues(ConfigObjectList all) {
        return choose(all, operand -> {
            String name = PbsDestination.parse(operand).nameOnThisServer(context.server());
            return name.isEmpty()
                    ? all.objects()
                    : List.of(all.objects().stream()
                            .filter(queue -> queue.name().equals(name))
                            .findFirst()
                            .orElseThrow(() -> ErrorCode.UNKNOWN_QUEUE.about(name)));
        });
    }

    private List<ApiObject> choose(ConfigObjectList all, Function<String, List<ApiObject>> resolveOperand) {
        List<String> operands = context.arguments().operands();
        List<ApiObject> chosen = new ArrayList<>(operands.isEmpty() ? all.objects() : List.of());
        for (String operand : operands) {
            try {
                chosen.addAll(resolveOperand.apply(operand));
            } catch (Refusal refusal) {
                refusals.add(refusal);
            }
        }
        return chosen;
    }

    private List<Refusal> print(
            String server, List<ApiObject> objects, ObjectKind kind, String word, TextTable<ApiObject> summary) {
        if (isFull(context.arguments())) {
            AttributeFormatter formatter = new AttributeFormatter(kind.table()).withDates(context.zone());
            listing(context, word + ": ", word).print(server, objects, formatter::toFields);
        } else {
            TextTable<ApiObject> table = context.arguments().has(WIDE) ? summary.withoutTruncation() : summary;
            table.print(context.out(), objects);
        }
        return refusals;
    }
}
