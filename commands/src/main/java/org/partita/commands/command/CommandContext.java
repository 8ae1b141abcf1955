package org.partita.commands.command;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.commands.invocation.Invocation;
import org.partita.core.syntax.Arguments;

/**
 * Everything that a running command uses: its invocation, its parsed arguments, the server and stdout.
 *
 * @param out stdout, which is flushed before each error line, before a wait and at the end
 */
public record CommandContext(Invocation invocation, Arguments arguments, ApiClient server, OutputPrinter out) {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

    /** Writes "COMMAND: text" to stderr. Control characters are replaced, so it is always one line. */
    public void printError(@Nullable String text) {
        writeStderr(
                invocation.name() + ": " + CONTROL.matcher(String.valueOf(text)).replaceAll("?") + "\n");
    }

    /** Prints a warning, such as that an option has no effect. The command continues. */
    public void warn(String text) {
        printError("warning: " + text);
    }

    /** Writes the text to stderr unchanged. */
    public void writeStderr(String text) {
        out.flush();
        new OutputPrinter(invocation.stderr()).print(text).flush();
    }
}
