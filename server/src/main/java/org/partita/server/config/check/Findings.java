package org.partita.server.config.check;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.api.ConfigCheckReport.Finding;
import org.partita.core.api.ConfigCheckReport.Level;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;

/** Collects the findings of a configuration check, and formats their subjects and remedies. */
final class Findings {
    static final int MAX_NAMES = 5;

    private final List<Finding> all = new ArrayList<>();

    void add(Level level, String subject, String problem, String remedy) {
        all.add(level.finding(subject, problem, remedy));
    }

    void error(ConfigObject object, String problem, String remedy) {
        add(Level.ERROR, subject(object), problem, remedy);
    }

    void warn(ConfigObject object, String problem, String remedy) {
        add(Level.WARNING, subject(object), problem, remedy);
    }

    void advise(ConfigObject object, String problem, String remedy) {
        add(Level.ADVICE, subject(object), problem, remedy);
    }

    Stream<Finding> stream() {
        return all.stream();
    }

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

    static String qmgrSet(ConfigObject object, String assignment) {
        return qmgr("set " + subject(object) + " " + assignment);
    }

    static String qmgr(String directive) {
        return "qmgr -c '" + directive + "'";
    }
}
