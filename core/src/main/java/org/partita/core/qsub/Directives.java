package org.partita.core.qsub;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.error.Limit;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.Syntax;
import org.partita.core.syntax.UsageError;

/** The options at the top of a script, up to its first command. */
public final class Directives {
    public static final String DEFAULT_PREFIX = "#PBS";

    /** One directive: the line that it starts on, and what follows the prefix. */
    record Directive(int line, String text) {}

    private static final int LONGEST_QUOTE = 200;

    private Directives() {}

    /**
     * As in PBS, the first of two directives that conflict wins. Lists add up.
     *
     * @param stronger what the command line gives; it is not changed
     */
    public static Draft of(JobScript script, String prefix, Draft stronger) {
        Draft draft = stronger.weaker();
        List<Directive> directives = find(script.lines(), prefix);
        Limit.DIRECTIVE_LENGTH.check(directives.stream()
                .mapToLong(directive -> directive.text().length())
                .sum());
        int optionCount = 0;
        for (Directive directive : directives) {
            List<Arguments.Given> options = options(directive);
            optionCount += options.size();
            Limit.OPTIONS.check(optionCount);
            Draft own = stronger.weaker();
            options.forEach(given -> QsubOptions.apply(given, own));
            draft.followedBy(own);
        }
        return draft;
    }

    static List<Directive> find(Iterator<String> lines, String prefix) {
        List<Directive> found = new ArrayList<>();
        for (int number = 1; lines.hasNext() && !prefix.isEmpty(); number++) {
            String line = Words.strip(lines.next());
            if (isDirective(line, prefix)) {
                Limit.DIRECTIVES.check(found.size() + 1L);
                int first = number;
                StringBuilder text = new StringBuilder();
                String piece = line.substring(prefix.length());
                for (; Words.continues(piece) && lines.hasNext(); number++) {
                    text.append(piece, 0, piece.length() - 1);
                    line = Words.strip(lines.next());
                    piece = isDirective(line, prefix) ? Words.strip(line.substring(prefix.length())) : line;
                }
                found.add(new Directive(first, Words.strip(text.append(piece).toString())));
            } else if (!line.isEmpty() && !line.startsWith("#") && !(number == 1 && line.startsWith(":"))) {
                break;
            }
        }
        return found;
    }

    private static boolean isDirective(String line, String prefix) {
        return line.startsWith(prefix)
                && line.length() > prefix.length()
                && (Words.isSpace(line.charAt(prefix.length())) || line.charAt(prefix.length()) == '-');
    }

    private static List<Arguments.Given> options(Directive directive) {
        try {
            Arguments arguments = QsubOptions.SYNTAX.parse(Words.split(directive.text()));
            if (!arguments.operands().isEmpty() || arguments.afterDashes().isPresent()) {
                String word = arguments.operands().stream().findFirst().orElse("--");
                throw new UsageError("'" + shortened(word) + "' is neither an option nor an option's value");
            }
            Stream.of(QsubOptions.PREFIX, Syntax.HELP, Syntax.VERSION)
                    .filter(arguments::has)
                    .forEach(option -> {
                        throw new UsageError(option.name() + " works only on the command line");
                    });
            return arguments.options();
        } catch (UsageError e) {
            throw new Failure(
                    1,
                    "directive error: " + shortened(directive.text()) + " (line " + directive.line() + ": "
                            + e.getMessage() + ")");
        }
    }

    private static String shortened(String text) {
        return text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    }
}
