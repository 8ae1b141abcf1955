package org.partita.commands.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.home.Version;
import org.partita.core.syntax.Option;

/** Writes a page in roff, with the man macros. */
final class ManPageFormatter {

    private ManPageFormatter() {}

    static String text(CommandDoc page, List<CommandDoc> all) {
        List<String> lines = new ArrayList<>(List.of(
                ".TH " + escape(page.fileName().toUpperCase(Locale.ROOT)) + " 1 \"\" \"Partita " + Version.PARTITA
                        + "\" Partita",
                ".nh",
                ".ad l",
                ".SH NAME",
                escape(page.fileName() + " - " + page.firstSentence()),
                ".SH SYNOPSIS"));
        for (String line : page.usage()) {
            // A line that does not start with the command's name continues the previous form.
            lines.addAll(
                    line.startsWith(page.name())
                            ? List.of(
                                    ".PP",
                                    ".B " + escape(page.name()),
                                    escape(line.substring(page.name().length()).strip()))
                            : List.of(escape(line)));
        }
        lines.add(".SH DESCRIPTION");
        Stream.of(page.description().split("(?<=\\.)\n", -1))
                .forEach(paragraph -> lines.addAll(List.of(".PP", escape(paragraph))));
        if (!page.options().isEmpty()) {
            lines.add(".SH OPTIONS");
        }
        for (Option option : page.options()) {
            lines.add(".TP");
            lines.add("\\fB" + escape(option.name()) + "\\fR"
                    + (option.label() == null ? "" : " \\fI" + escape(option.label()) + "\\fR"));
            lines.add(escape(String.valueOf(option.help())));
        }
        lines.add(".SH SEE ALSO");
        lines.add(all.stream()
                .filter(other -> !other.equals(page))
                .map(other -> "\\fB" + escape(other.fileName()) + "\\fR(1)")
                .collect(Collectors.joining(", ")));
        return String.join("\n", lines) + "\n";
    }

    /** Escapes text as one line that roff cannot mistake for a request. */
    private static String escape(String text) {
        return "\\&"
                + text.replace("\\", "\\e")
                        .replace("-", "\\-")
                        .replace("'", "\\(aq")
                        .replace("\"", "\\(dq")
                        .replace('\n', ' ');
    }
}
