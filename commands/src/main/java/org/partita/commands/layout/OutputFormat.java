package org.partita.commands.layout;

import java.util.Locale;
import org.partita.commands.command.CommandContext;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The output format that -F selects. */
public enum OutputFormat {
    TEXT,
    JSON,
    DSV;

    public static final Option OPTION =
            Option.withValue("-F", "FORMAT", "Print json, or dsv: one line of delimited values each");
    public static final Option DELIMITER = Option.withValue("-D", "DELIMITER", "The delimiter of -F dsv, instead of |");

    public static OutputFormat of(Arguments arguments) {
        OutputFormat format = arguments.last(OPTION).map(OutputFormat::parse).orElse(TEXT);
        if (arguments
                .last(DELIMITER)
                .filter(delimiter -> format != DSV || delimiter.isEmpty())
                .isPresent()) {
            throw new UsageError("-D takes the delimiter of -F dsv");
        }
        return format;
    }

    /**
     * Creates the listing that the command line asks for.
     *
     * @param jsonKey the JSON key under which the objects are listed
     * @param dsvTitle the text that starts each line of DSV
     */
    public static ObjectListing listing(CommandContext context, ObjectListing asText, String jsonKey, String dsvTitle) {
        return switch (of(context.arguments())) {
            case TEXT -> asText;
            case JSON ->
                new JsonListing(
                        context.out(), jsonKey, context.invocation().clock().instant());
            case DSV ->
                new DsvListing(
                        context.out(),
                        dsvTitle,
                        context.arguments().last(DELIMITER).orElse("|"));
        };
    }

    private static OutputFormat parse(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "json" -> JSON;
            case "dsv" -> DSV;
            default -> throw new UsageError("-F takes json or dsv");
        };
    }
}
