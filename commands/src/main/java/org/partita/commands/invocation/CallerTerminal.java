package org.partita.commands.invocation;

/** The caller's terminal, if there is one. */
public interface CallerTerminal {
    record Size(int columns, int rows) {}

    boolean isStdinTty();

    boolean isStdoutTty();

    /** Returns the current size, or 0 by 0 if there is no terminal. {@link CatchableSignal#RESIZE} announces a change. */
    Size size();

    /**
     * In raw mode every key reaches stdin at once, Ctrl-C included, and is not echoed. Output is not translated, so a
     * line must end in CR LF. The previous mode is restored however the command ends.
     */
    void setRaw(boolean raw);
}
