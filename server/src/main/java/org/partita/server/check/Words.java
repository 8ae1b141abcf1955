package org.partita.server.check;

import java.util.List;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;

/** How findings name objects and remedies. */
final class Words {
    private static final int MOST_NAMES = 5;

    private Words() {}

    /** As qmgr addresses it. */
    static String subject(Configured object) {
        return object.kind() == Kind.SERVER ? "server" : object.kind().word() + " " + object.name();
    }

    /** As in "node a" and "nodes a, b, c, d, e and 7 more", from the first few names or all. */
    static String some(String noun, List<String> names, int count) {
        return noun
                + (count == 1 ? " " : "s ")
                + String.join(", ", names.subList(0, Math.min(names.size(), MOST_NAMES)))
                + (count > MOST_NAMES ? " and " + (count - MOST_NAMES) + " more" : "");
    }

    static boolean wantsMore(List<String> names) {
        return names.size() < MOST_NAMES;
    }

    static String set(Configured object, String assignment) {
        return qmgr("set " + subject(object) + " " + assignment);
    }

    static String qmgr(String directive) {
        return "qmgr -c '" + directive + "'";
    }
}
