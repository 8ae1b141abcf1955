package org.partita.commands.command;

import static java.util.Objects.requireNonNull;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Client;
import org.partita.commands.client.Unreachable;
import org.partita.commands.invocation.Invocation;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Fatal;
import org.partita.core.error.Refusal;
import org.partita.core.home.Version;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one command through its steps, and turns every way to fail into a message and an exit status. */
public final class Execution {
    private static final Logger LOG = LoggerFactory.getLogger(Execution.class);
    private static final int USAGE_STATUS = 2;
    private static final Arguments UNPARSED = new Arguments(List.of(), List.of(), Optional.empty());

    private final Command command;
    private final Executor threads;
    private final CompletableFuture<Integer> status = new CompletableFuture<>();
    private Call call;
    private volatile @Nullable CompletableFuture<?> awaited;

    public Execution(Command command, Invocation invocation, Client server, Executor threads) {
        this.command = command;
        this.threads = threads;
        call = new Call(invocation, UNPARSED, server, new Printer(invocation.stdout()));
    }

    /** Takes the first step on this thread. Cancelling the exit status ends the command at its next wait. */
    public CompletableFuture<Integer> start() {
        var unused = status.whenComplete((exit, cancelled) -> stopWaiting());
        take(this::begin);
        return status;
    }

    private Next begin() {
        Arguments arguments = command.syntax().parse(call.invocation().arguments());
        call = new Call(call.invocation(), arguments, call.server(), call.out());
        if (arguments.has(Syntax.HELP)) {
            call.out().print(command.syntaxFor(arguments).help());
        } else if (arguments.has(Syntax.VERSION)) {
            call.out().line(Version.lineOf(command.syntax().name()));
        } else {
            return command.run(call);
        }
        return Next.DONE;
    }

    private void take(Supplier<Next> step) {
        try {
            Next next = attempt(step);
            call.out().flush();
            if (next instanceof Next.After after) {
                await(after);
            } else if (next instanceof Next.Exit exit) {
                status.complete(exit.status());
            }
        } catch (UncheckedIOException callerGone) {
            status.complete(1);
        }
    }

    private void await(Next.After after) {
        awaited = after.event();
        if (status.isDone()) {
            stopWaiting();
            return;
        }
        var unused = after.event()
                .whenCompleteAsync(
                        (result, failure) -> {
                            if (!status.isDone()) {
                                take(after.step());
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

    private Next attempt(Supplier<Next> step) {
        try {
            return step.get();
        } catch (UsageError e) {
            if (e.getMessage() != null) {
                call.complain(e.getMessage());
            }
            call.error(command.syntaxFor(call.arguments()).usage());
            return Next.exit(USAGE_STATUS);
        } catch (Refusal e) {
            return fail(e.code().exitCode(), e.getMessage());
        } catch (Failure e) {
            return fail(e.status(), e.getMessage());
        } catch (Fatal e) {
            return fail(1, e.getMessage());
        } catch (Unreachable e) {
            call.error(e.getMessage() + "\n");
            return fail(
                    command.unreachableStatus(),
                    "cannot connect to server " + call.server().serverName() + " (errno="
                            + ErrorCode.UNAVAILABLE.number() + ")");
        } catch (UncheckedIOException e) {
            return fail(1, requireNonNull(e.getCause()).getMessage());
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("{} failed", command.syntax().name(), e);
            return fail(1, "internal error: " + e);
        }
    }

    private Next fail(int exitStatus, @Nullable String line) {
        call.complain(line);
        return Next.exit(exitStatus);
    }
}
