package org.partita.mom.launch;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.value.ByteText;

/**
 * Parses a script's #! line as Linux does. Running the interpreter explicitly lets the spool be mounted noexec, and
 * lets the error message name a missing interpreter.
 */
final class ShebangParser {
    private static final int MAX_LINE_BYTES = 4096;
    private static final Pattern LINE = Pattern.compile("#![ \\t]*+(\\S++)([^\\n]*)");

    private ShebangParser() {}

    /** Returns the interpreter and its one optional argument, or an empty list if the script names none. */
    static List<String> interpreterCommand(byte[] script) {
        Matcher line = LINE.matcher(ByteText.decode(script, 0, Math.min(script.length, MAX_LINE_BYTES)));
        if (!line.lookingAt()) {
            return List.of();
        }
        String argument = line.group(2).strip();
        return argument.isEmpty() ? List.of(line.group(1)) : List.of(line.group(1), argument);
    }
}
