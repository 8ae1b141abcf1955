package org.partita.commands.command;

import java.io.IOException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.client.http.ApiClient;
import org.partita.commands.invocation.Invocation;
import org.partita.core.error.Refusal;
import org.partita.core.syntax.Arguments;

/**
 * Everything that a running command uses: its invocation, its parsed arguments, the server and stdout.
 *
 * @param out stdout, which is flushed before each error line, before a wait and at the end
 */
public record CommandContext(Invocation invocation, Arguments arguments, ApiClient server, OutputPrinter out) {
    private static final Pattern CONTROL = Pattern.compile("\\p{Cntrl}");

    /** The time, in the caller's zone. */
    public ZonedDateTime now() {
        return ZonedDateTime.now(invocation.clock());
    }

    public ZoneId zone() {
        return invocation.clock().getZone();
    }

    /** Reads up to so many bytes of a file of the caller's, or of stdin if the path is "-". */
    public byte[] readFileOrStdin(String path, int maxBytes) throws IOException {
        return path.equals("-") ? invocation.stdin().readNBytes(maxBytes) : invocation.readFile(path, maxBytes);
    }

    /**
     * Applies an action to each operand, and exits with the status of the last refusal. A refusal does not stop the others.
     *
     * @param reword makes a refusal name its operand
     */
    public NextStep applyToEach(
            List<String> operands, Consumer<String> action, BiFunction<Refusal, String, Refusal> reword) {
        int status = 0;
        for (String operand : operands) {
            try {
                action.accept(operand);
            } catch (Refusal refusal) {
                printError(reword.apply(refusal, operand).getMessage());
                status = refusal.code().exitCode();
            }
        }
        return NextStep.exit(status);
    }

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
