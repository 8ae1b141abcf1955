package org.partita.core.job;

/** Where a job starts and its files are staged: in its owner's home, or in a private directory. */
public enum Sandbox {
    HOME,
    PRIVATE
}
