package org.partita.commands.command;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The result of one step of a command: either an exit status, or an event to wait for and the step to run after it. */
public sealed interface NextStep {
    NextStep DONE = exit(0);

    record Exit(int status) implements NextStep {}

    record After(CompletableFuture<?> event, Supplier<NextStep> step) implements NextStep {}

    static NextStep exit(int status) {
        return new Exit(status);
    }

    /** Releases the thread, and runs the step when the event has succeeded or failed. */
    static NextStep after(CompletableFuture<?> event, Supplier<NextStep> step) {
        return new After(event, step);
    }
}
