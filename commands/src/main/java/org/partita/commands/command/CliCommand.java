package org.partita.commands.command;

import java.util.List;
import org.partita.core.error.ErrorCode;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.Option;

/** A user command, such as qsub. One instance serves every invocation, from many threads, so it must keep no state. */
public abstract class CliCommand {
    private final CommandSyntax syntax;

    protected CliCommand(CommandSyntax syntax) {
        this.syntax = syntax;
    }

    /** Takes the arguments of {@link CommandSyntax#CommandSyntax}. */
    protected CliCommand(String name, String summary, String usage, List<Option> options) {
        this(new CommandSyntax(name, summary, usage, options));
    }

    public final CommandSyntax syntax() {
        return syntax;
    }

    /**
     * Runs on a thread of its own, and may block on the caller's streams and on requests. To wait for anything longer,
     * it returns {@link NextStep#after}. To fail, it throws a {@link Refusal}, a {@link CommandFailure} or a {@link UsageError}.
     */
    public abstract NextStep run(CommandContext context);

    /**
     * Returns the syntax that help and usage errors describe. For a command with subcommands, it is that of the
     * subcommand named.
     */
    public CommandSyntax syntaxFor(Arguments arguments) {
        return syntax();
    }

    /** The exit status when the server cannot be reached. It differs among PBS's commands. */
    public int unreachableStatus() {
        return ErrorCode.UNAVAILABLE.exitCode();
    }
}
