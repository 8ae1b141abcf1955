package org.partita.commands.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.InputStreamReader;
import java.io.Reader;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.partita.commands.command.CliCommand;
import org.partita.commands.command.CommandContext;
import org.partita.commands.command.NextStep;
import org.partita.commands.invocation.CallerTerminal;
import org.partita.commands.query.PbsDestination;
import org.partita.core.error.InputLimit;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.TextLines;
import org.partita.core.syntax.UsageError;

/** The qmgr command. It reads directives from -c, from a terminal or from stdin. */
public final class Qmgr extends CliCommand {
    static final Option DIRECTIVES = Option.withValue("-c", "DIRECTIVES", "Run these instead of reading stdin");
    static final Option ABORT = Option.flag("-a", "Stop at the first error");
    static final Option ECHO = Option.flag("-e", "Print each directive before running it");
    static final Option CHECK = Option.flag("-n", "Only check the syntax");
    static final Option QUIET = Option.flag("-z", "Print no errors");

    public Qmgr() {
        super(
                "qmgr",
                "Shows and changes the cluster's configuration. qmgr -c help lists the directives.",
                """
                usage: qmgr [-a] [-e] [-n] [-z] [-c directives] [server]
                       qmgr --version
                """,
                List.of(DIRECTIVES, ABORT, ECHO, CHECK, QUIET));
    }

    @Override
    public NextStep run(CommandContext context) {
        for (String server : context.arguments().operands()) {
            if (server.contains(" ")) {
                throw new UsageError("put -c before a directive");
            }
            PbsDestination.requireThisServer(context.server(), server);
        }
        QmgrSession session = new QmgrSession(context);
        CallerTerminal terminal = context.invocation().terminal();
        if (context.arguments().has(DIRECTIVES)) {
            context.arguments().all(DIRECTIVES).stream().flatMap(String::lines).forEach(session::accept);
        } else if (terminal.isStdinTty() && terminal.isStdoutTty()) {
            new InteractivePrompt(context).run(session);
        } else {
            Reader script = new InputStreamReader(context.invocation().stdin(), UTF_8);
            Uncheck.run(() -> TextLines.read(script, InputLimit.QMGR_LINE_LENGTH, line -> {
                session.accept(line);
                return !session.isFinished();
            }));
        }
        return NextStep.exit(session.finish());
    }
}
