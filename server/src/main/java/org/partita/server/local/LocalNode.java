package org.partita.server.local;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mom that 'partita up' starts. Where a size is absent, the mom reports the machine's. */
record LocalNode(
        String name, @Nullable Integer ncpus, @Nullable String mem) {
    List<String> momArguments() {
        List<String> arguments = new ArrayList<>(List.of("--name", name));
        if (ncpus != null) {
            arguments.addAll(List.of("--ncpus", ncpus.toString()));
        }
        if (mem != null) {
            arguments.addAll(List.of("--mem", mem));
        }
        return arguments;
    }
}
