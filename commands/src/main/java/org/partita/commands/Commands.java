package org.partita.commands;

import java.util.ArrayList;
import java.util.List;
import org.partita.commands.command.Command;

/** Every command. Each also needs a link to the relay, which config/src/build/stage makes. */
final class Commands {
    private Commands() {}

    static List<Command> all() {
        List<Command> all = new ArrayList<>();
        return all;
    }
}
