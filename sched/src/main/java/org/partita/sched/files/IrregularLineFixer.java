package org.partita.sched.files;

import static org.partita.core.policy.PolicyFile.DEDICATED_TIME;
import static org.partita.core.policy.PolicyFile.HOLIDAYS;
import static org.partita.core.policy.PolicyFile.RESOURCE_GROUP;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.policy.PolicyFile;

/** Rewrites the lines that OpenPBS accepts although they are not in a file's documented form, and warns about each. */
final class IrregularLineFixer {
    private record Rule(PolicyFile file, Pattern form, String replacement, String warning) {
        Rule(PolicyFile file, String form, String replacement, String warning) {
            this(file, Pattern.compile(form, Pattern.CASE_INSENSITIVE), replacement, warning);
        }
    }

    private static final String TRAILING_WORDS_WARNING = "the words at its end have no effect";
    private static final String DAY = "([a-z]+day)";
    private static final String HOUR = "(?:all|none|\\d{3,4})";
    private static final String MOMENT = "[\\d/]+ [\\d:]+";
    private static final List<Rule> RULES = List.of(
            new Rule(RESOURCE_GROUP, "(\\S+ \\d+ \\S+ \\d+) .+", "$1", TRAILING_WORDS_WARNING),
            new Rule(HOLIDAYS, "(year \\d+|" + DAY + " " + HOUR + " " + HOUR + ") .+", "$1", TRAILING_WORDS_WARNING),
            new Rule(
                    HOLIDAYS,
                    DAY + " (?!all none)(?:all " + HOUR + "|" + HOUR + " none)",
                    "$1 all none",
                    "it is taken as 'all none'"),
            new Rule(
                    HOLIDAYS,
                    DAY + " (?!none all)(?:none " + HOUR + "|" + HOUR + " all)",
                    "$1 none all",
                    "it is taken as 'none all'"),
            new Rule(DEDICATED_TIME, "(" + MOMENT + " " + MOMENT + ") .+", "$1", TRAILING_WORDS_WARNING),
            new Rule(DEDICATED_TIME, "(" + MOMENT + ") \\1", "", "an empty period has no effect"));

    private IrregularLineFixer() {}

    static List<String> fix(PolicyFile file, List<String> lines, Consumer<String> warnings) {
        Pattern comment = Pattern.compile(file == HOLIDAYS ? "[#*].*" : "#.*");
        List<String> fixed = new ArrayList<>();
        for (String written : lines) {
            String line = comment.matcher(written)
                    .replaceFirst("")
                    .replaceAll("\\h+", " ")
                    .strip();
            boolean isIrregular = false;
            for (Rule rule : RULES) {
                Matcher parts = rule.form().matcher(line);
                if (rule.file() == file && parts.matches()) {
                    line = parts.replaceFirst(rule.replacement());
                    isIrregular = true;
                    warnings.accept(file.fileName() + " line " + (fixed.size() + 1) + ": " + rule.warning());
                }
            }
            fixed.add(isIrregular ? line : written);
        }
        return fixed;
    }
}
