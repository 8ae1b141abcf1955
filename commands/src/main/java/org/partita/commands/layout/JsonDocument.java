package org.partita.commands.layout;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.partita.commands.command.Printer;
import org.partita.core.json.Json;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The -F json of commands that print one answer of the server as it is. */
public final class JsonDocument {
    public static final Option OPTION = Option.valued("-F", "json", "Print JSON");

    private JsonDocument() {}

    public static boolean isAsked(Arguments arguments) {
        if (!arguments.all(OPTION).stream().allMatch("json"::equalsIgnoreCase)) {
            throw new UsageError("-F takes json");
        }
        return arguments.has(OPTION);
    }

    public static void print(Printer out, Object value) {
        try {
            out.line(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
