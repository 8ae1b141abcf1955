package org.partita.commands.command;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.client.http.ServerUnreachableException;
import org.partita.commands.invocation.Invocation;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.FatalException;
import org.partita.core.error.Refusal;
import org.partita.core.home.Version;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.UsageError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one command step by step, and turns every kind of failure into an error message and an exit status. */
public final class CommandRunner {
    private static final Logger LOG = LoggerFactory.getLogger(CommandRunner.class);
    private static final int USAGE_STATUS = 2;
    private static final Arguments UNPARSED = new Arguments(List.of(), List.of(), Optional.empty());

    private final CliCommand command;
    private final Executor threads;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private CommandContext context;
    private volatile @Nullable CompletableFuture<?> awaited;

    public CommandRunner(CliCommand command, Invocation invocation, ApiClient server, Executor threads) {
        this.command = command;
        this.threads = threads;
        context = new CommandContext(invocation, UNPARSED, server, new OutputPrinter(invocation.stdout()));
    }

    /** Runs the first step on this thread. Cancelling the returned future ends the command at its next wait. */
    public CompletableFuture<Integer> start() {
        var unused = status.whenComplete((exit, cancelled) -> stopWaiting());
        runStep(this::parseAndRun);
        return status;
    }

    private NextStep parseAndRun() {
        Arguments arguments = command.syntax().parse(context.invocation().arguments());
        context = new CommandContext(context.invocation(), arguments, context.server(), context.out());
        if (arguments.has(CommandSyntax.HELP)) {
            context.out().print(command.syntaxFor(arguments).help());
        } else if (arguments.has(CommandSyntax.VERSION)) {
            context.out().line(Version.versionLineFor(command.syntax().name()));
        } else {
            return command.run(context);
        }
        return NextStep.DONE;
    }

    private void runStep(Supplier<NextStep> step) {
        try {
            NextStep next = runCatching(step);
            context.out().flush();
            if (next instanceof NextStep.After after) {
                await(after);
            } else if (next instanceof NextStep.Exit exit) {
                status.complete(exit.status());
            }
        } catch (UncheckedIOException callerGone) {
            status.complete(1);
        }
    }

    private void await(NextStep.After after) {
        awaited = after.event();
        if (status.isDone()) {
            stopWaiting();
            return;
        }
        var unused = after.event()
                .whenCompleteAsync(
                        (result, failure) -> {
                            if (!status.isDone()) {
                                runStep(after.step());
                            }
                        },
                        threads);
    }

    private void stopWaiting() {
        CompletableFuture<?> event = awaited;
        if (event != null) {
            event.cancel(false);
        }
    }

    private NextStep runCatching(Supplier<NextStep> step) {
        try {
            return step.get();
        } catch (UsageError e) {
            if (e.getMessage() != null) {
                context.printError(e.getMessage());
            }
            context.writeStderr(command.syntaxFor(context.arguments()).usage());
            return NextStep.exit(USAGE_STATUS);
        } catch (Refusal e) {
            return fail(e.code().exitCode(), e.getMessage());
        } catch (CommandFailure e) {
            return fail(e.exitStatus(), e.getMessage());
        } catch (FatalException e) {
            return fail(1, e.getMessage());
        } catch (ServerUnreachableException e) {
            context.writeStderr(e.getMessage() + "\n");
            return fail(
                    command.unreachableStatus(),
                    "cannot connect to server " + context.server().serverName() + " (errno="
                            + ErrorCode.UNAVAILABLE.number() + ")");
        } catch (UncheckedIOException e) {
            return fail(1, requireNonNull(e.getCause()).getMessage());
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("{} failed", command.syntax().name(), e);
            return fail(1, "internal error: " + e);
        }
    }

    private NextStep fail(int exitStatus, @Nullable String line) {
        context.printError(line);
        return NextStep.exit(exitStatus);
    }
}
