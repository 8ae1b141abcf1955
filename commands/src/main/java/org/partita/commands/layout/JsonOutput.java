package org.partita.commands.layout;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.partita.commands.command.OutputPrinter;
import org.partita.core.json.Json;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** Implements -F json for the commands that print one response of the server unchanged. */
public final class JsonOutput {
    public static final Option OPTION = Option.withValue("-F", "json", "Print JSON");

    private JsonOutput() {}

    public static boolean isRequested(Arguments arguments) {
        if (!arguments.all(OPTION).stream().allMatch("json"::equalsIgnoreCase)) {
            throw new UsageError("-F takes json");
        }
        return arguments.has(OPTION);
    }

    public static void print(OutputPrinter out, Object value) {
        try {
            out.line(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
