package org.partita.commands.invocation;

import java.util.List;

/**
 * The user who runs a command.
 *
 * @param groups the user's groups, with the primary group first
 */
public record CommandCaller(String user, List<String> groups, String host) {
    public CommandCaller {
        groups = List.copyOf(groups);
    }
}
