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
import org.partita.core.syntax.ContinuedLines;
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
    public static final Directive<Path> JOBDIR_ROOT = declare(Directive.word(
            "$jobdir_root",
            "an absolute path",
            "/.*|PBS_USER_HOME",
            word -> Path.of(word.startsWith("/") ? word : "")));
    public static final Directive<Long> PROLOGUE_ALARM = declare(Directive.seconds("$prologalarm"));
    public static final Directive<ProcessLimit> RLIMIT =
            declare(new Directive<>("$rlimit", ProcessLimit.EXPECTS, ProcessLimit::read));
    public static final Directive<Path> TMPDIR = declare(Directive.directory("$tmpdir"));
    public static final Directive<Double> CPUT_FACTOR = declare(Directive.factor("$cputmult"));
    public static final Directive<Double> WALLTIME_FACTOR = declare(Directive.factor("$wallmult"));
    public static final Directive<Double> MAX_LOAD = declare(Directive.load("$max_load"));
    public static final Directive<Double> IDEAL_LOAD = declare(Directive.load("$ideal_load"));
    public static final Directive<Boolean> REJECT_ROOT = declare(Directive.flag("$reject_root_scripts"));

    public static final MomConfig EMPTY = new MomConfig(List.of(), EnvironmentFile.EMPTY);

    /** A line that has words. Its directive is absent if it has no effect here. */
    private record Line(
            @Nullable Directive<?> directive,
            List<String> words,
            @Nullable String warning,
            @Nullable String refusal) {
        Line(@Nullable Directive<?> directive, List<String> words, @Nullable String warning) {
            this(directive, words, warning, null);
        }
    }

    private final List<Line> lines;
    private final EnvironmentFile environment;

    private MomConfig(List<Line> lines, EnvironmentFile environment) {
        this.lines = lines;
        this.environment = environment;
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
        List<String> texts = ContinuedLines.join(text.lines().toList());
        for (int i = 0; i < texts.size(); i++) {
            line(file + ", line " + (i + 1), texts.get(i)).ifPresent(all::add);
        }
        return new MomConfig(all, environment);
    }

    MomConfig with(EnvironmentFile read) {
        return new MomConfig(lines, read);
    }

    /** What the site gives to every job. */
    public Map<String, String> variables() {
        return environment.variables();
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

    /** One for each line that is refused, or has no effect. */
    public List<String> warnings() {
        return lines.stream().map(Line::warning).filter(Objects::nonNull).toList();
    }

    /** The warnings that an admin must see, since a rule is not in force. They name no file, so like nodes say the same. */
    public List<String> refusals() {
        return lines.stream()
                .map(Line::refusal)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    public boolean rejectsRoot() {
        return last(REJECT_ROOT).orElse(false);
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
        String subject = place + ": " + Text.excerpt(words.get(0), 80);
        if (JOBDIR_ROOT.equals(directive)
                && rest.size() == 2
                && rest.get(1).equalsIgnoreCase("shared")
                && JOBDIR_ROOT.reader().apply(rest.subList(0, 1)).isPresent()) {
            return Optional.of(new Line(directive, rest.subList(0, 1), subject + ": shared has no effect"));
        }
        if (directive != null && directive.reader().apply(rest).isPresent()) {
            return Optional.of(new Line(directive, rest, null));
        }
        Optional<String> cause = RefusedLines.cause(words);
        if (cause.isPresent()) {
            // Of "$max_load LOAD suspend", the mark still holds.
            boolean isMark = MAX_LOAD.equals(directive);
            String refusal = words.get(0) + (isMark ? " suspend" : "") + " is refused and left out: " + cause.get();
            return Optional.of(new Line(
                    isMark ? directive : null, isMark ? rest.subList(0, 1) : rest, place + ": " + refusal, refusal));
        }
        if (directive != null) {
            throw new Fatal(place + ": " + directive.name() + " takes " + directive.expects());
        }
        String hint = Spelling.hint(words.get(0), TABLE.keySet());
        return Optional.of(new Line(null, rest, subject + " has no effect" + (hint == null ? "" : "; " + hint)));
    }

    private static <T> Directive<T> declare(Directive<T> directive) {
        TABLE.put(directive.name(), directive);
        return directive;
    }
}
