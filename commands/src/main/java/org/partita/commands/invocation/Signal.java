package org.partita.commands.invocation;

/** The signals that a command can catch. The relay knows them by their position. */
public enum Signal {
    HANGUP,
    INTERRUPT,
    QUIT,
    TERMINATE,
    RESIZE
}
