package org.partita.core.stream;

import org.partita.core.json.ApiSchema;

@ApiSchema(name = "Window", description = "The size of a terminal.")
public record TerminalSize(int columns, int rows) {}
