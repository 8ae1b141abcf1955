package org.partita.commands.qstat;

import static org.partita.commands.qstat.Options.*;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.partita.commands.command.Call;
import org.partita.commands.layout.Fields;
import org.partita.commands.layout.Status;
import org.partita.commands.layout.Table;
import org.partita.commands.query.Destination;
import org.partita.commands.query.Inventory;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;

/** Prints queues or the server. Each method returns what was refused. */
final class ObjectReport {
    private final Call call;
    private final List<Refusal> refusals = new ArrayList<>();

    ObjectReport(Call call) {
        this.call = call;
    }

    List<Refusal> server() {
        Inventory all = Inventory.of(call.server(), Kind.SERVER);
        List<Status> chosen = choose(all, operand -> {
            Destination.requireServer(call.server(), operand.replaceFirst("^@", ""));
            return all.objects();
        });
        return print(all.server(), chosen, Kind.SERVER, "Server", Summaries.servers());
    }

    List<Refusal> queues() {
        Inventory all = Inventory.of(call.server(), Kind.QUEUE);
        return print(all.server(), chooseQueues(all), Kind.QUEUE, "Queue", Summaries.queues());
    }

    List<Refusal> limits() {
        Inventory all = Inventory.of(call.server(), Kind.QUEUE);
        Summaries.printLimits(call.out(), all.server(), chooseQueues(all), unit(call.arguments()));
        return refusals;
    }

    private List<Status> chooseQueues(Inventory all) {
        return choose(all, operand -> {
            String name = Destination.parse(operand).nameOn(call.server());
            return name.isEmpty()
                    ? all.objects()
                    : List.of(all.objects().stream()
                            .filter(queue -> queue.name().equals(name))
                            .findFirst()
                            .orElseThrow(() -> ErrorCode.UNKNOWN_QUEUE.about(name)));
        });
    }

    private List<Status> choose(Inventory all, Function<String, List<Status>> meaning) {
        List<String> operands = call.arguments().operands();
        List<Status> chosen = new ArrayList<>(operands.isEmpty() ? all.objects() : List.of());
        for (String operand : operands) {
            try {
                chosen.addAll(meaning.apply(operand));
            } catch (Refusal refusal) {
                refusals.add(refusal);
            }
        }
        return chosen;
    }

    private List<Refusal> print(String server, List<Status> objects, Kind kind, String word, Table<Status> summary) {
        if (isFull(call.arguments())) {
            Fields fields =
                    new Fields(kind.table()).withDates(call.invocation().clock().getZone());
            listing(call, word + ": ", word).print(server, objects, fields::of);
        } else {
            Table<Status> table = call.arguments().has(WIDE) ? summary.uncut() : summary;
            objects.forEach(table::add);
            table.print(call.out());
        }
        return refusals;
    }
}
