package org.partita.server.machine;

/** One step of the state machine. It either throws a Refusal before changing anything, or returns its reply. */
@FunctionalInterface
public interface Command<R> {
    R decide(Step step);
}
