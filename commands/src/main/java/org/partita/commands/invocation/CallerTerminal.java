package org.partita.commands.invocation;

import org.partita.core.stream.TerminalSize;

/** The caller's terminal, if there is one. */
public interface CallerTerminal {
    boolean isStdinTty();

    boolean isStdoutTty();

    /** Returns the current size, or 0 by 0 if there is no terminal. {@link CatchableSignal#RESIZE} announces a change. */
    TerminalSize size();

    /**
     * In raw mode every key reaches stdin at once, Ctrl-C included, and is not echoed. Output is not translated, so a
     * line must end in CR LF. The previous mode is restored however the command ends.
     */
    void setRaw(boolean raw);
}
