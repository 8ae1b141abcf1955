package org.partita.commands.admin;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.partita.commands.client.Request;
import org.partita.commands.client.Unreachable;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.query.Destination;
import org.partita.core.api.Api;
import org.partita.core.api.Termination;
import org.partita.core.cluster.Kind;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** qterm. It returns when the server is gone. */
public final class Qterm implements Command {

    private static final Option TYPE = Option.valued(
            "-t",
            "quick|delay|immediate",
            "quick, the default, leaves jobs running. The others requeue the rerunnable ones; delay waits for the rest, and immediate deletes them");
    private static final Option SCHEDULERS = Option.flag("-s", "End the schedulers too");
    private static final Option MOMS = Option.flag("-m", "End the moms too, but not their jobs");
    private static final Option BOTH = Option.flag("-f", "Has no effect, and is refused if there is a standby");
    private static final Option NO_TAKEOVER = Option.flag("-i", "Likewise");
    private static final Option ONLY_STANDBY = new Option("-F", null, null);
    private static final Syntax SYNTAX = new Syntax(
            "qterm",
            "Ends the server. 'partita up' starts it again.",
            "usage: qterm [-m] [-s] [-t quick|delay|immediate] [server]\n       qterm --version\n",
            List.of(TYPE, SCHEDULERS, MOMS, BOTH, NO_TAKEOVER, ONLY_STANDBY));
    private static final Duration PAUSE = Duration.ofMillis(200);

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        Arguments arguments = call.arguments();
        arguments.operands().forEach(server -> Destination.requireServer(call.server(), server));
        Termination.Type type = arguments.last(TYPE).map(Qterm::type).orElse(null);
        for (Option option : List.of(ONLY_STANDBY, BOTH, NO_TAKEOVER)) {
            if (arguments.has(option)) {
                checkStandbyOption(call, option);
            }
        }
        call.server()
                .json(Request.post(
                        Api.SHUTDOWN, new Termination(type, arguments.has(SCHEDULERS), arguments.has(MOMS))));
        return awaitEnd(call);
    }

    /** Only the active server takes requests, so none can reach a standby. */
    private static void checkStandbyOption(Call call, Option option) {
        if (option.equals(ONLY_STANDBY) || call.server().hasStandby()) {
            throw new Failure(
                    2, option.name() + " is refused: qterm cannot reach a standby; stop that server on its own host");
        }
        call.complain("warning: " + option.name() + " has no effect, since the cluster has no standby");
    }

    private static Termination.Type type(String word) {
        return Stream.of(Termination.Type.values())
                .filter(type -> type.name().equalsIgnoreCase(word))
                .findFirst()
                .orElseThrow(() -> new UsageError("illegal -t value"));
    }

    private static Next awaitEnd(Call call) {
        try {
            call.server().json(Request.get(Api.collection(Kind.SERVER)));
        } catch (Unreachable gone) {
            return Next.DONE;
        }
        return Next.after(call.invocation().delay(PAUSE), () -> awaitEnd(call));
    }
}
