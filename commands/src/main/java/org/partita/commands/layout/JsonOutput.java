package org.partita.commands.layout;

import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;
import org.partita.client.http.ApiRequest;
import org.partita.commands.command.CommandContext;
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

    /** Sends a request, prints the response as JSON or else with the given printer, and returns it. */
    public static <T> T fetchAndPrint(CommandContext context, ApiRequest request, Class<T> type, Consumer<T> asText) {
        boolean json = isRequested(context.arguments());
        T response = context.server().read(request, type);
        if (json) {
            print(context.out(), response);
        } else {
            asText.accept(response);
        }
        return response;
    }

    public static void print(OutputPrinter out, Object value) {
        Uncheck.run(() -> out.line(Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value)));
    }
}
