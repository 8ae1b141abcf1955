package org.partita.local;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A mom that 'partita up' starts. Where a size is absent, the mom reports the machine's. */
record LocalNode(
        String name,
        @Nullable Integer ncpus,
        @Nullable String mem,
        @Nullable String gpus,
        @Nullable String vnodes) {
    LocalNode(String name, @Nullable Integer ncpus, @Nullable String mem) {
        this(name, ncpus, mem, null, null);
    }

    List<String> momArguments() {
        List<String> arguments = new ArrayList<>(List.of("--name", name));
        if (ncpus != null) {
            arguments.addAll(List.of("--ncpus", ncpus.toString()));
        }
        if (mem != null) {
            arguments.addAll(List.of("--mem", mem));
        }
        if (gpus != null) {
            arguments.add("--gpus=" + gpus);
        }
        if (vnodes != null) {
            arguments.add("--vnodes=" + vnodes);
        }
        return arguments;
    }
}
