package org.partita.commands.command;

import org.partita.core.error.ErrorCode;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandSyntax;

/** A user command, such as qsub. One instance serves every invocation, from many threads, so it must keep no state. */
public interface CliCommand {
    /** Returns the same instance each time. */
    CommandSyntax syntax();

    /**
     * Runs on a thread of its own, and may block on the caller's streams and on requests. To wait for anything longer,
     * it returns {@link NextStep#after}. To fail, it throws a {@link Refusal}, a {@link CommandFailure} or a {@link UsageError}.
     */
    NextStep run(CommandContext context);

    /**
     * Returns the syntax that help and usage errors describe. For a command with subcommands, it is that of the
     * subcommand named.
     */
    default CommandSyntax syntaxFor(Arguments arguments) {
        return syntax();
    }

    /** The exit status when the server cannot be reached. It differs among PBS's commands. */
    default int unreachableStatus() {
        return ErrorCode.UNAVAILABLE.exitCode();
    }
}
