package org.partita.commands.admin;

import java.util.List;
import java.util.stream.Stream;
import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.layout.Status;
import org.partita.commands.query.Destination;
import org.partita.commands.query.Inventory;
import org.partita.core.api.Api;
import org.partita.core.api.Reconfiguration;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Queue;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qstart, qstop, qenable and qdisable, which each set one attribute of queues. */
public final class QueueSwitch implements Command {

    private final Syntax syntax;
    private final Reconfiguration change;

    private QueueSwitch(String name, String summary, Attribute<Boolean> attribute, boolean value) {
        syntax = new Syntax(
                name,
                summary + " A destination is queue[@server], or @server for every queue.",
                "usage: " + name + " destination...\n       " + name + " --version\n",
                List.of());
        change = new Reconfiguration(null, List.of(Edit.set(attribute.name(), Boolean.toString(value))));
    }

    public static List<Command> all() {
        return List.of(
                new QueueSwitch("qstart", "Lets the jobs of queues start or be routed.", Queue.STARTED, true),
                new QueueSwitch(
                        "qstop", "Keeps the jobs of queues from starting or being routed.", Queue.STARTED, false),
                new QueueSwitch("qenable", "Lets queues take new jobs.", Queue.ENABLED, true),
                new QueueSwitch("qdisable", "Keeps queues from taking new jobs.", Queue.ENABLED, false));
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public Next run(Call call) {
        List<String> operands = call.arguments().operands();
        // An empty word is an unset shell variable far more often than a wish to stop every queue.
        if (operands.isEmpty() || operands.contains("")) {
            throw new UsageError();
        }
        int status = 0;
        for (String queue : operands.stream()
                .flatMap(operand -> queues(call.server(), operand))
                .toList()) {
            try {
                call.server().json(Request.patch(Request.member(Api.collection(Kind.QUEUE), queue), change));
            } catch (Refusal refusal) {
                call.complain(refusal.about(queue).getMessage());
                status = refusal.code().exitCode();
            }
        }
        return Next.exit(status);
    }

    private static Stream<String> queues(Client server, String operand) {
        String name = Destination.parse(operand).nameOn(server);
        return name.isEmpty()
                ? Inventory.of(server, Kind.QUEUE, true).objects().stream().map(Status::name)
                : Stream.of(name);
    }
}
