package org.partita.commands.command;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.commands.client.Client;
import org.partita.commands.invocation.Invocation;
import org.partita.core.syntax.Arguments;

/**
 * What a command works with.
 *
 * @param out stdout, which is flushed before each error line, before a wait and at the end
 */
public record Call(Invocation invocation, Arguments arguments, Client server, Printer out) {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

    /** Writes "COMMAND: text" to stderr, as one line whatever the text holds. */
    public void complain(@Nullable String text) {
        error(invocation.name() + ": " + CONTROL.matcher(String.valueOf(text)).replaceAll("?") + "\n");
    }

    /** Says that something has no effect, although the command goes on. */
    public void warn(String text) {
        complain("warning: " + text);
    }

    /** Writes to stderr exactly this. */
    public void error(String text) {
        out.flush();
        new Printer(invocation.stderr()).print(text).flush();
    }
}
