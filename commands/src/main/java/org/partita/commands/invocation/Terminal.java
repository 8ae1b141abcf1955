package org.partita.commands.invocation;

/** The caller's terminal, if there is one. */
public interface Terminal {
    record Size(int columns, int rows) {}

    boolean isStdin();

    boolean isStdout();

    /** The size now, or 0 by 0 with no terminal. {@link Signal#RESIZE} tells of a change. */
    Size size();

    /**
     * In raw mode every key reaches stdin at once, Ctrl-C included, and is not echoed; output is left as it is, so a
     * line must end in CR LF. The old mode returns however the command ends.
     */
    void setRaw(boolean raw);
}
