package org.partita.commands.invocation;

import java.util.Set;

/** The signals that a command can catch. */
public enum CatchableSignal {
    HANGUP(1),
    INTERRUPT(2),
    QUIT(3),
    TERMINATE(15),
    RESIZE(28);

    /** The signals that kill a command unless it catches them. */
    public static final Set<CatchableSignal> TERMINATING = Set.of(HANGUP, INTERRUPT, QUIT, TERMINATE);

    private final int number;

    CatchableSignal(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
