package org.partita.commands.command;

import org.partita.core.error.ErrorCode;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Syntax;

/** One command. A single instance serves every call, from many threads, so it keeps no state. */
public interface Command {
    /** The same instance each time. */
    Syntax syntax();

    /**
     * Runs on a thread of its own, and may block on the call's streams and requests. To wait for anything longer, it
     * returns {@link Next#after}. To fail, it throws a Refusal, a {@link Failure} or a UsageError.
     */
    Next run(Call call);

    /** What its help and its usage errors describe: of several subcommands, the one that is named. */
    default Syntax syntaxFor(Arguments arguments) {
        return syntax();
    }

    /** The exit status when the server cannot be reached. PBS's commands differ in it. */
    default int unreachableStatus() {
        return ErrorCode.UNAVAILABLE.exitCode();
    }
}
