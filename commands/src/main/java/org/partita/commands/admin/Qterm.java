package org.partita.commands.admin;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.partita.client.http.ApiRequest;
import org.partita.client.http.ServerUnreachableException;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.query.PbsDestination;
import org.partita.core.api.Api;
import org.partita.core.api.ShutdownRequest;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The qterm command, which shuts the server down and returns once it no longer answers. */
public final class Qterm extends CliCommand {
    private static final Option TYPE = Option.withValue(
            "-t",
            "quick|delay|immediate",
            "quick, the default, leaves jobs running. The others requeue the rerunnable ones; delay waits for the rest, and immediate deletes them");
    private static final Option SCHEDULERS = Option.flag("-s", "End the schedulers too");
    private static final Option MOMS = Option.flag("-m", "End the moms too, but not their jobs");
    private static final Option BOTH_SERVERS = Option.flag("-f", "Has no effect, and is refused if there is a standby");
    private static final Option NO_TAKEOVER = Option.flag("-i", "Likewise");
    private static final Option ONLY_STANDBY = new Option("-F", null, null);
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    public Qterm() {
        super(
                "qterm",
                "Ends the server. 'partita up' starts it again.",
                "usage: qterm [-m] [-s] [-t quick|delay|immediate] [server]\n       qterm --version\n",
                List.of(TYPE, SCHEDULERS, MOMS, BOTH_SERVERS, NO_TAKEOVER, ONLY_STANDBY));
    }

    @Override
    public NextStep run(CommandContext context) {
        Arguments arguments = context.arguments();
        arguments.operands().forEach(server -> PbsDestination.requireThisServer(context.server(), server));
        ShutdownRequest.Type type = arguments.last(TYPE).map(Qterm::parseType).orElse(null);
        for (Option option : List.of(ONLY_STANDBY, BOTH_SERVERS, NO_TAKEOVER)) {
            if (arguments.has(option)) {
                checkStandbyOption(context, option);
            }
        }
        context.server()
                .json(ApiRequest.post(
                        Api.SHUTDOWN, new ShutdownRequest(type, arguments.has(SCHEDULERS), arguments.has(MOMS))));
        return awaitShutdown(context);
    }

    /** Only the active server accepts requests, so qterm cannot reach a standby. */
    private static void checkStandbyOption(CommandContext context, Option option) {
        if (option.equals(ONLY_STANDBY) || context.server().hasStandby()) {
            throw new CommandFailure(
                    2, option.name() + " is refused: qterm cannot reach a standby; stop that server on its own host");
        }
        context.warn(option.name() + " has no effect, since the cluster has no standby");
    }

    private static ShutdownRequest.Type parseType(String word) {
        return Stream.of(ShutdownRequest.Type.values())
                .filter(type -> type.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new UsageError("illegal -t value"));
    }

    private static NextStep awaitShutdown(CommandContext context) {
        try {
            context.server().json(ApiRequest.get(Api.collectionPath(ObjectKind.SERVER)));
        } catch (ServerUnreachableException gone) {
            return NextStep.DONE;
        }
        return NextStep.after(context.invocation().delay(POLL_INTERVAL), () -> awaitShutdown(context));
    }
}
