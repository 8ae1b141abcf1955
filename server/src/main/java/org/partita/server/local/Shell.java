package org.partita.server.local;

import java.util.List;
import java.util.stream.Collectors;
import org.partita.core.home.PbsConf;

/** Writes lines for a POSIX shell. */
final class Shell {
    private Shell() {}

    static String quote(Object value) {
        String word = value.toString();
        return word.matches("[\\w@%+=:,./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    static String line(List<String> words) {
        return words.stream().map(Shell::quote).collect(Collectors.joining(" "));
    }

    /** Ends the sentence that says that a cluster is up. */
    static String howToUse(PbsConf conf) {
        return Installation.current().isPackaged() && SystemConf.OF_MACHINE.leadsTo(conf.home())
                ? "Every user's commands find it through " + PbsConf.DEFAULT_FILE + "."
                : "To use it:\n    " + enter(conf);
    }

    /** What to type to get a cluster's commands. It works before partita is on PATH. */
    static String enter(PbsConf conf) {
        return "eval \"$(" + quote(conf.bin().resolve("partita")) + " env --home "
                + quote(conf.home().root()) + ")\"";
    }
}
