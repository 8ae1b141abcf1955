package org.partita.mom.launch;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.value.ByteText;

/**
 * Reads a script's #! line as Linux does. Naming the interpreter ourselves lets a spool be mounted noexec, and lets the
 * message for a missing interpreter name it.
 */
final class Shebang {
    private static final int LONGEST_LINE = 4096;
    private static final Pattern LINE = Pattern.compile("#![ \\t]*+(\\S++)([^\\n]*)");

    private Shebang() {}

    /** The interpreter and its one optional argument; empty if the script names none. */
    static List<String> command(byte[] script) {
        Matcher line = LINE.matcher(ByteText.decode(script, 0, Math.min(script.length, LONGEST_LINE)));
        if (!line.lookingAt()) {
            return List.of();
        }
        String argument = line.group(2).strip();
        return argument.isEmpty() ? List.of(line.group(1)) : List.of(line.group(1), argument);
    }
}
