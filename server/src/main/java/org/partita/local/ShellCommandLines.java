package org.partita.local;

import java.util.List;
import java.util.stream.Collectors;
import org.partita.core.home.PbsConf;
import org.partita.core.qsub.ShellWords;

/** Writes lines for a POSIX shell. */
final class ShellCommandLines {
    private ShellCommandLines() {}

    static String quote(Object value) {
        String word = value.toString();
        return word.matches("[\\w@%+=:,./-]+") ? word : ShellWords.quote(word);
    }

    static String line(List<String> words) {
        return words.stream().map(ShellCommandLines::quote).collect(Collectors.joining(" "));
    }

    /** Returns instructions for using the cluster, which end the message that it is up. */
    static String howToUse(PbsConf conf) {
        return Installation.current().isPackaged() && SystemPbsConfLink.OF_MACHINE.pointsTo(conf.home())
                ? "Every user's commands find it through " + PbsConf.DEFAULT_FILE + "."
                : "To use it:\n    " + evalEnvLine(conf);
    }

    /** Returns the shell line that puts a cluster's commands on PATH. It works before partita is on PATH. */
    static String evalEnvLine(PbsConf conf) {
        return "eval \"$(" + quote(conf.bin().resolve("partita")) + " env --home "
                + quote(conf.home().root()) + ")\"";
    }
}
