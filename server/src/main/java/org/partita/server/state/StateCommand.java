package org.partita.server.state;

/**
 * One operation of the server's state machine. It does no I/O, and either throws a {@code Refusal} before changing
 * anything or returns its reply.
 */
@FunctionalInterface
public interface StateCommand<R> {
    R decide(Transaction transaction);
}
