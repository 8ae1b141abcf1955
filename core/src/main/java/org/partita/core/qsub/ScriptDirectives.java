package org.partita.core.qsub;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.partita.core.error.InputLimit;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.CommandSyntax;
import org.partita.core.syntax.UsageError;

/** Parses the #PBS directives at the top of a job script, up to its first command. */
public final class ScriptDirectives {
    public static final String DEFAULT_PREFIX = "#PBS";

    /** One directive: the line that it starts on, and what follows the prefix. */
    record Directive(int line, String text) {}

    private static final int MAX_EXCERPT_LENGTH = 200;

    private ScriptDirectives() {}

    /**
     * Returns the options that the script's directives give. As in PBS, the first of two conflicting directives wins.
     * Lists accumulate.
     *
     * @param stronger the options from the command line, which take precedence; this draft is not changed
     */
    public static SubmissionDraft parse(JobScript script, String prefix, SubmissionDraft stronger) {
        SubmissionDraft draft = stronger.newLowerPrecedenceDraft();
        List<Directive> directives = find(script.lines(), prefix);
        InputLimit.DIRECTIVE_LENGTH.check(directives.stream()
                .mapToLong(directive -> directive.text().length())
                .sum());
        int optionCount = 0;
        for (Directive directive : directives) {
            List<Arguments.OptionValue> options = options(directive);
            optionCount += options.size();
            InputLimit.OPTIONS.check(optionCount);
            SubmissionDraft own = stronger.newLowerPrecedenceDraft();
            options.forEach(optionValue -> QsubOptions.apply(optionValue, own));
            draft.mergeLaterDirective(own);
        }
        return draft;
    }

    static List<Directive> find(Iterator<String> lines, String prefix) {
        List<Directive> found = new ArrayList<>();
        for (int number = 1; lines.hasNext() && !prefix.isEmpty(); number++) {
            String line = ShellWords.strip(lines.next());
            if (isDirective(line, prefix)) {
                InputLimit.DIRECTIVES.check(found.size() + 1L);
                int first = number;
                StringBuilder text = new StringBuilder();
                String piece = line.substring(prefix.length());
                for (; ShellWords.isContinued(piece) && lines.hasNext(); number++) {
                    text.append(piece, 0, piece.length() - 1);
                    line = ShellWords.strip(lines.next());
                    piece = isDirective(line, prefix) ? ShellWords.strip(line.substring(prefix.length())) : line;
                }
                found.add(
                        new Directive(first, ShellWords.strip(text.append(piece).toString())));
            } else if (!line.isEmpty() && !line.startsWith("#") && !(number == 1 && line.startsWith(":"))) {
                break;
            }
        }
        return found;
    }

    private static boolean isDirective(String line, String prefix) {
        return line.startsWith(prefix)
                && line.length() > prefix.length()
                && (ShellWords.isSpace(line.charAt(prefix.length())) || line.charAt(prefix.length()) == '-');
    }

    private static List<Arguments.OptionValue> options(Directive directive) {
        try {
            Arguments arguments = QsubOptions.SYNTAX.parse(ShellWords.split(directive.text()));
            if (!arguments.operands().isEmpty() || arguments.afterDashes().isPresent()) {
                String word = arguments.operands().stream().findFirst().orElse("--");
                throw new UsageError("'" + shortened(word) + "' is neither an option nor an option's value");
            }
            Stream.of(QsubOptions.PREFIX, CommandSyntax.HELP, CommandSyntax.VERSION)
                    .filter(arguments::has)
                    .forEach(option -> {
                        throw new UsageError(option.name() + " works only on the command line");
                    });
            return arguments.options();
        } catch (UsageError e) {
            throw new CommandFailure(
                    1,
                    "directive error: " + shortened(directive.text()) + " (line " + directive.line() + ": "
                            + e.getMessage() + ")");
        }
    }

    private static String shortened(String text) {
        return text.length() > MAX_EXCERPT_LENGTH ? text.substring(0, MAX_EXCERPT_LENGTH) + "..." : text;
    }
}
