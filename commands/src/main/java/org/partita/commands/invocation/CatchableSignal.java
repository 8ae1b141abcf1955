package org.partita.commands.invocation;

/** The signals that a command can catch. */
public enum CatchableSignal {
    HANGUP(1),
    INTERRUPT(2),
    QUIT(3),
    TERMINATE(15),
    RESIZE(28);

    private final int number;

    CatchableSignal(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
