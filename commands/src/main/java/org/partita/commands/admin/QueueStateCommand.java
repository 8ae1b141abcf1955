package org.partita.commands.admin;

import java.util.List;
import java.util.stream.Stream;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.layout.ApiObject;
import org.partita.commands.query.ConfigObjectList;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.Api;
import org.partita.core.api.ConfigEditRequest;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.UsageError;

/** qstart, qstop, qenable and qdisable, which each set one attribute of queues. */
public final class QueueStateCommand extends CliCommand {
    private final ConfigEditRequest change;

    private QueueStateCommand(String name, String summary, Attribute<Boolean> attribute, boolean value) {
        super(
                name,
                summary + " A destination is queue[@server], or @server for every queue.",
                "usage: " + name + " destination...\n       " + name + " --version\n",
                List.of());
        change = new ConfigEditRequest(null, List.of(AttributeEdit.set(attribute.name(), Boolean.toString(value))));
    }

    public static List<CliCommand> all() {
        return List.of(
                new QueueStateCommand("qstart", "Lets the jobs of queues start or be routed.", Queue.STARTED, true),
                new QueueStateCommand(
                        "qstop", "Keeps the jobs of queues from starting or being routed.", Queue.STARTED, false),
                new QueueStateCommand("qenable", "Lets queues take new jobs.", Queue.ENABLED, true),
                new QueueStateCommand("qdisable", "Keeps queues from taking new jobs.", Queue.ENABLED, false));
    }

    @Override
    public NextStep run(CommandContext context) {
        List<String> operands = context.arguments().operands();
        // An empty operand is far more often an unset shell variable than a request to stop every queue.
        if (operands.isEmpty() || operands.contains("")) {
            throw new UsageError();
        }
        return context.applyToEach(
                operands.stream()
                        .flatMap(operand -> queueNames(context.server(), operand))
                        .toList(),
                queue -> context.server()
                        .json(ApiRequest.patch(
                                ApiRequest.memberPath(Api.collectionPath(ObjectKind.QUEUE), queue), change)),
                Refusal::about);
    }

    private static Stream<String> queueNames(ApiClient server, String operand) {
        String name = PbsDestination.parse(operand).nameOnThisServer(server);
        return name.isEmpty()
                ? ConfigObjectList.fetch(server, ObjectKind.QUEUE, true).objects().stream()
                        .map(ApiObject::name)
                : Stream.of(name);
    }
}
