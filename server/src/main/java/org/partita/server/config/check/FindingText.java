package org.partita.server.config.check;

import java.util.List;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;

/** Formats the subjects and remedies of configuration findings. */
final class FindingText {
    private static final int MAX_NAMES = 5;

    private FindingText() {}

    /** Names an object as qmgr does. */
    static String subject(ConfigObject object) {
        return object.kind() == ObjectKind.SERVER ? "server" : object.kind().keyword() + " " + object.name();
    }

    /**
     * Returns text such as "node a" or "nodes a, b, c, d, e and 7 more". The list may hold all the names or only the
     * first few.
     */
    static String nameList(String noun, List<String> names, int count) {
        return noun
                + (count == 1 ? " " : "s ")
                + String.join(", ", names.subList(0, Math.min(names.size(), MAX_NAMES)))
                + (count > MAX_NAMES ? " and " + (count - MAX_NAMES) + " more" : "");
    }

    static boolean hasRoomForName(List<String> names) {
        return names.size() < MAX_NAMES;
    }

    static String qmgrSet(ConfigObject object, String assignment) {
        return qmgr("set " + subject(object) + " " + assignment);
    }

    static String qmgr(String directive) {
        return "qmgr -c '" + directive + "'";
    }
}
