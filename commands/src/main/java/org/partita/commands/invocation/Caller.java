package org.partita.commands.invocation;

import java.util.List;

/**
 * Who runs a command.
 *
 * @param groups the primary group first
 */
public record Caller(String user, List<String> groups, String host) {
    public Caller {
        groups = List.copyOf(groups);
    }
}
