package org.partita.mom.launch;

import java.util.Optional;
import org.partita.core.home.ThisHost;

/** Reads qsub's -S list: path[@host][,...]. */
final class ShellList {
    private ShellList() {}

    /** Returns the path given for this node, or else the one given without a host. Domains are ignored. */
    static Optional<String> choose(String list, String node) {
        String anywhere = null;
        for (String item : list.split(",", -1)) {
            String[] sides = item.strip().split("@", 2);
            if (sides.length == 2 && ThisHost.shortName(sides[1]).equalsIgnoreCase(ThisHost.shortName(node))) {
                return Optional.of(sides[0]);
            }
            if (sides.length == 1 && anywhere == null && !sides[0].isEmpty()) {
                anywhere = sides[0];
            }
        }
        return Optional.ofNullable(anywhere);
    }

    /** -S may also name an interpreter, such as python3, which cannot serve as a login shell. */
    static boolean isShell(String path) {
        return path.matches("(?s).*sh[-.\\d]*");
    }
}
