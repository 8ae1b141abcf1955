package org.partita.core.stream;

/** The size of a terminal. */
public record Window(int columns, int rows) {}
