package org.partita.core.job;

/** Where a job starts, and its files are staged. */
public enum Sandbox {
    HOME,
    PRIVATE
}
