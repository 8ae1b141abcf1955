package org.partita.commands.manual;

import static org.partita.core.qsub.ShellWords.quote;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.qsub.ShellWords;
import org.partita.core.syntax.Option;

/**
 * Writes the table that the bash and zsh completion scripts use. It lists each command's options, and the kind of word
 * that each option and the operands take. The kind is inferred from the placeholder in the usage text.
 */
final class ShellCompletionTable {
    private static final String NOTHING = "nothing";
    private static final Pattern CHOICES = Pattern.compile("[\\w-]+(\\|[\\w-]+)+|json");
    private static final List<Map.Entry<String, String>> KINDS = List.of(
            Map.entry("resv_id\\w*", "reservations"),
            Map.entry("job|job_id\\w*", "jobs"),
            Map.entry("queue|destination", "queues"),
            Map.entry("sched(_name)?", "scheds"),
            Map.entry("v?node(_?name)?|host(_?name)?", "nodes"),
            Map.entry("users?", "users"),
            Map.entry("script|path|file|dir", "files"));

    private ShellCompletionTable() {}

    /** Shell functions that print a command's options with their help, and the kinds of word that may come next. */
    static String table(List<CommandDoc> pages) {
        StringBuilder options = new StringBuilder("_partita_options() {\n  case $1 in\n");
        StringBuilder kinds = new StringBuilder("_partita_kinds() {\n  case \"$1 $2\" in\n");
        for (CommandDoc page : pages) {
            options.append(caseBranch(
                    quote(page.name()), page.options().stream().map(option -> option.name() + ":" + option.help())));
            page.options().stream()
                    .filter(option -> option.label() != null)
                    .forEach(option -> kinds.append(caseBranch(
                            quote(page.name() + " " + option.name()), kindsOf(String.valueOf(option.label())))));
        }
        // A subcommand is listed before its command, whose pattern would match it too.
        pages.stream()
                .sorted(Comparator.comparing(CommandDoc::name).reversed())
                .forEach(page -> kinds.append(caseBranch(quote(page.name() + " ") + "*", operandKinds(page, pages))));
        return options + "  esac\n}\n\n" + kinds + "  esac\n}\n\n";
    }

    private static Stream<String> kindsOf(String label) {
        if (CHOICES.matcher(label).matches()) {
            return Stream.of(label.split("\\|", -1)).map(choice -> "word:" + choice);
        }
        return Stream.of(kindOf(label.split("\\W", -1)[0]).orElse(NOTHING));
    }

    private static Stream<String> operandKinds(CommandDoc page, List<CommandDoc> pages) {
        String prefix = page.name() + " ";
        if (pages.stream().anyMatch(other -> other.name().startsWith(prefix))) {
            return Stream.concat(pages.stream().map(CommandDoc::name), page.usage().stream())
                    .filter(line -> line.matches(Pattern.quote(prefix) + "[a-z].*"))
                    .map(line -> "word:" + line.split(" ", -1)[1])
                    .distinct();
        }
        String usage = String.join(" ", page.usage());
        for (Option option : page.options()) {
            usage = option.label() == null ? usage : usage.replaceAll(Pattern.quote(option.name()) + "[ =][\\w|]+", "");
        }
        return Stream.of(usage.split("\\W+", -1))
                .flatMap(word -> kindOf(word).stream())
                .distinct();
    }

    private static Optional<String> kindOf(String word) {
        return KINDS.stream()
                .filter(kind -> word.toLowerCase(Locale.ROOT).matches(kind.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    private static String caseBranch(String pattern, Stream<String> lines) {
        return "    " + pattern + ") printf '%s\\n' "
                + lines.map(ShellWords::quote).collect(Collectors.joining(" ")) + " ;;\n";
    }
}
