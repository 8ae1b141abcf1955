package org.partita.commands.command;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What follows a step of a command. */
public sealed interface Next {
    Next DONE = exit(0);

    record Exit(int status) implements Next {}

    record After(CompletableFuture<?> event, Supplier<Next> step) implements Next {}

    static Next exit(int status) {
        return new Exit(status);
    }

    /** Gives the thread up, and takes the step when the event has succeeded or failed. */
    static Next after(CompletableFuture<?> event, Supplier<Next> step) {
        return new After(event, step);
    }
}
