package org.partita.commands.qmgr;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.List;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.invocation.Terminal;
import org.partita.commands.query.Destination;
import org.partita.core.error.Limit;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** Takes directives from -c, from a terminal or from stdin. */
public final class Qmgr implements Command {
    static final Option DIRECTIVES = Option.valued("-c", "DIRECTIVES", "Run these instead of reading stdin");
    static final Option ABORT = Option.flag("-a", "Stop at the first error");
    static final Option ECHO = Option.flag("-e", "Print each directive before running it");
    static final Option CHECK = Option.flag("-n", "Only check the syntax");
    static final Option QUIET = Option.flag("-z", "Print no errors");

    private static final Syntax SYNTAX = new Syntax(
            "qmgr",
            "Shows and changes the cluster's configuration. qmgr -c help lists the directives.",
            """
            usage: qmgr [-a] [-e] [-n] [-z] [-c directives] [server]
                   qmgr --version
            """,
            List.of(DIRECTIVES, ABORT, ECHO, CHECK, QUIET));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        for (String server : call.arguments().operands()) {
            if (server.contains(" ")) {
                throw new UsageError("put -c before a directive");
            }
            Destination.requireServer(call.server(), server);
        }
        Session session = new Session(call);
        Terminal terminal = call.invocation().terminal();
        if (call.arguments().has(DIRECTIVES)) {
            call.arguments().all(DIRECTIVES).stream().flatMap(String::lines).forEach(session::accept);
        } else if (terminal.isStdin() && terminal.isStdout()) {
            new Prompt(call).converse(session);
        } else {
            readScript(call, session);
        }
        return Next.exit(session.finish());
    }

    /** Runs each line as it arrives. BufferedReader's readLine would hold a line of any length. */
    private static void readScript(Call call, Session session) {
        Reader in = new BufferedReader(new InputStreamReader(call.invocation().stdin(), UTF_8));
        StringBuilder line = new StringBuilder();
        try {
            int previous = 0;
            for (int c = in.read(); c >= 0; previous = c, c = in.read()) {
                if (c != '\n' && c != '\r') {
                    Limit.QMGR_LINE_LENGTH.check(line.append((char) c).length());
                } else if (c == '\r' || previous != '\r') {
                    session.accept(line.toString());
                    line.setLength(0);
                    if (session.isOver()) {
                        return;
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        session.accept(line.toString());
    }
}
