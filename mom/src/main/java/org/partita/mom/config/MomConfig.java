package org.partita.mom.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.error.Spelling;
import org.partita.core.value.Text;

/** What a node's config files say. A directive is one line of the table here. */
public final class MomConfig {
    private static final Map<String, Directive<?>> TABLE = new LinkedHashMap<>();
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(#.*)|[^\\s\\h\\uFEFF]+");

    public static final Directive<Mount> USECP =
            declare(new Directive<>("$usecp", "HOST:/DIRECTORY /DIRECTORY", Mount::read));
    public static final Directive<List<String>> COPY_COMMAND = declare(program("$rcpcmd"));
    public static final Directive<List<String>> SHELL_COMMAND = declare(program("$rshcmd"));
    public static final Directive<Long> COPY_TIMEOUT = declare(Directive.seconds("$copy_timeout"));
    public static final Directive<Path> JOBDIR_ROOT = declare(Directive.directory("$jobdir_root"));
    public static final Directive<Long> PROLOGUE_ALARM = declare(Directive.seconds("$prologalarm"));
    public static final Directive<ProcessLimit> RLIMIT =
            declare(new Directive<>("$rlimit", ProcessLimit.EXPECTS, ProcessLimit::read));
    public static final Directive<Path> TMPDIR = declare(Directive.directory("$tmpdir"));

    public static final MomConfig EMPTY = new MomConfig(List.of());

    /** A line that has words. Its directive is absent if it has no effect here. */
    private record Line(String place, String name, @Nullable Directive<?> directive, List<String> words) {}

    private final List<Line> lines;

    private MomConfig(List<Line> lines) {
        this.lines = lines;
    }

    private static Directive<List<String>> program(String name) {
        return new Directive<>(
                name,
                "a program's absolute path, and its options",
                words -> Optional.of(words)
                        .filter(all -> !all.isEmpty() && all.get(0).startsWith("/")));
    }

    /**
     * These settings, followed by those of one more file.
     *
     * @throws Fatal for a bad line
     */
    public MomConfig plus(String file, String text) {
        List<Line> all = new ArrayList<>(lines);
        List<String> texts = text.lines().toList();
        for (int i = 0; i < texts.size(); i++) {
            line(file + ", line " + (i + 1), texts.get(i)).ifPresent(all::add);
        }
        return new MomConfig(all);
    }

    public <T> List<T> all(Directive<T> directive) {
        return lines.stream()
                .filter(line -> directive.equals(line.directive()))
                .flatMap(line -> directive.reader().apply(line.words()).stream())
                .toList();
    }

    /** For a directive of which a later line replaces an earlier one. */
    public <T> Optional<T> last(Directive<T> directive) {
        return all(directive).stream().reduce((earlier, later) -> later);
    }

    /** One for each line that has no effect. */
    public List<String> warnings() {
        return lines.stream()
                .filter(line -> line.directive() == null)
                .map(line -> {
                    String hint = Spelling.hint(line.name(), TABLE.keySet());
                    return line.place() + ": " + Text.excerpt(line.name(), 80) + " has no effect"
                            + (hint == null ? "" : "; " + hint);
                })
                .toList();
    }

    private static Optional<Line> line(String place, String text) {
        if (text.indexOf('\0') >= 0) {
            throw new Fatal(place + " is not UTF-8 text; save the file as that");
        }
        List<String> words = WORD.matcher(text)
                .results()
                .filter(word -> word.group(2) == null)
                .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
                .toList();
        if (words.isEmpty()) {
            return Optional.empty();
        }
        Directive<?> directive = TABLE.get(words.get(0).toLowerCase(Locale.ROOT));
        List<String> rest = words.subList(1, words.size());
        if (directive != null && directive.reader().apply(rest).isEmpty()) {
            throw new Fatal(place + ": " + directive.name() + " takes " + directive.expects());
        }
        return Optional.of(new Line(place, words.get(0), directive, rest));
    }

    private static <T> Directive<T> declare(Directive<T> directive) {
        TABLE.put(directive.name(), directive);
        return directive;
    }
}
