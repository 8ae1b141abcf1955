package org.partita.commands.layout;

import java.util.Locale;
import org.partita.commands.command.Call;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** What -F chooses. */
public enum Format {
    TEXT,
    JSON,
    DSV;

    public static final Option OPTION =
            Option.valued("-F", "FORMAT", "Print json, or dsv: one line of delimited values each");
    public static final Option DELIMITER = Option.valued("-D", "DELIMITER", "The delimiter of -F dsv, instead of |");

    public static Format of(Arguments arguments) {
        Format format = arguments.last(OPTION).map(Format::parse).orElse(TEXT);
        if (arguments
                .last(DELIMITER)
                .filter(delimiter -> format != DSV || delimiter.isEmpty())
                .isPresent()) {
            throw new UsageError("-D takes the delimiter of -F dsv");
        }
        return format;
    }

    /**
     * Makes the listing that the command line asks for.
     *
     * @param jsonKey what holds the objects in JSON
     * @param dsvTitle what starts each line of DSV
     */
    public static Listing listing(Call call, Listing asText, String jsonKey, String dsvTitle) {
        return switch (of(call.arguments())) {
            case TEXT -> asText;
            case JSON ->
                new JsonListing(call.out(), jsonKey, call.invocation().clock().instant());
            case DSV ->
                new DsvListing(
                        call.out(), dsvTitle, call.arguments().last(DELIMITER).orElse("|"));
        };
    }

    private static Format parse(String text) {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "json" -> JSON;
            case "dsv" -> DSV;
            default -> throw new UsageError("-F takes json or dsv");
        };
    }
}
