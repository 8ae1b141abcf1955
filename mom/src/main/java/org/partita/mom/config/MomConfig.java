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
import org.partita.core.error.FatalException;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.syntax.TextLines;
import org.partita.core.value.Text;

/** The settings in a node's config files. Each supported directive is declared as one constant here. */
public final class MomConfig {
    private static final Map<String, MomDirective<?>> DIRECTIVES = new LinkedHashMap<>();
    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|(#.*)|[^\\s\\h]+");

    public static final MomDirective<UsecpMapping> USECP =
            declare(new MomDirective<>("$usecp", "HOST:/DIRECTORY /DIRECTORY", UsecpMapping::parse));
    public static final MomDirective<List<String>> COPY_COMMAND = declare(programDirective("$rcpcmd"));
    public static final MomDirective<List<String>> SHELL_COMMAND = declare(programDirective("$rshcmd"));
    public static final MomDirective<Long> COPY_TIMEOUT = declare(MomDirective.seconds("$copy_timeout"));
    public static final MomDirective<Path> JOBDIR_ROOT = declare(MomDirective.singleWord(
            "$jobdir_root",
            "an absolute path",
            "/.*|PBS_USER_HOME",
            word -> Path.of(word.startsWith("/") ? word : "")));
    public static final MomDirective<Long> PROLOGUE_ALARM = declare(MomDirective.seconds("$prologalarm"));
    public static final MomDirective<ProcessLimit> RLIMIT =
            declare(new MomDirective<>("$rlimit", ProcessLimit.EXPECTED_ARGUMENTS, ProcessLimit::parse));
    public static final MomDirective<Path> TMPDIR = declare(MomDirective.directory("$tmpdir"));
    public static final MomDirective<Double> CPUT_FACTOR = declare(MomDirective.factor("$cputmult"));
    public static final MomDirective<Double> WALLTIME_FACTOR = declare(MomDirective.factor("$wallmult"));
    public static final MomDirective<Double> MAX_LOAD = declare(MomDirective.load("$max_load"));
    public static final MomDirective<Double> IDEAL_LOAD = declare(MomDirective.load("$ideal_load"));
    public static final MomDirective<Boolean> REJECT_ROOT = declare(MomDirective.flag("$reject_root_scripts"));

    public static final MomConfig EMPTY = new MomConfig(List.of(), EnvironmentFile.EMPTY);

    /** A line that is not blank or a comment. Its directive is null if the line has no effect in Partita. */
    private record Line(
            @Nullable MomDirective<?> directive,
            List<String> words,
            @Nullable String warning,
            @Nullable String refusal) {
        Line(@Nullable MomDirective<?> directive, List<String> words, @Nullable String warning) {
            this(directive, words, warning, null);
        }
    }

    private final List<Line> lines;
    private final EnvironmentFile environment;

    private MomConfig(List<Line> lines, EnvironmentFile environment) {
        this.lines = lines;
        this.environment = environment;
    }

    private static MomDirective<List<String>> programDirective(String name) {
        return new MomDirective<>(
                name,
                "a program's absolute path, and its options",
                words -> Optional.of(words)
                        .filter(all -> !all.isEmpty() && all.get(0).startsWith("/")));
    }

    /**
     * Returns these settings followed by those of one more file.
     *
     * @throws FatalException for an invalid line
     */
    public MomConfig withFile(String file, String text) {
        List<Line> all = new ArrayList<>(lines);
        List<String> texts = TextLines.joinContinued(
                TextLines.withoutByteOrderMarks(text).lines().toList());
        for (int i = 0; i < texts.size(); i++) {
            parseLine(file + ", line " + (i + 1), texts.get(i)).ifPresent(all::add);
        }
        return new MomConfig(all, environment);
    }

    MomConfig withEnvironment(EnvironmentFile read) {
        return new MomConfig(lines, read);
    }

    /** Returns the environment variables that the site sets for every job. */
    public Map<String, String> variables() {
        return environment.variables();
    }

    public <T> List<T> all(MomDirective<T> directive) {
        return lines.stream()
                .filter(line -> directive.equals(line.directive()))
                .flatMap(line -> directive.parser().apply(line.words()).stream())
                .toList();
    }

    /** Returns the last value, for a directive whose later lines override earlier ones. */
    public <T> Optional<T> last(MomDirective<T> directive) {
        return all(directive).stream().reduce((earlier, later) -> later);
    }

    /** Returns a warning for each line that is refused or has no effect. */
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

    private static Optional<Line> parseLine(String place, String text) {
        if (text.indexOf('\0') >= 0) {
            throw new FatalException(place + " is not UTF-8 text; save the file as that");
        }
        List<String> words = WORD.matcher(text)
                .results()
                .filter(word -> word.group(2) == null)
                .map(word -> Objects.requireNonNullElse(word.group(1), word.group()))
                .toList();
        if (words.isEmpty()) {
            return Optional.empty();
        }
        MomDirective<?> directive = DIRECTIVES.get(words.get(0).toLowerCase(Locale.ROOT));
        List<String> rest = words.subList(1, words.size());
        String subject = place + ": " + Text.excerpt(words.get(0), 80);
        if (JOBDIR_ROOT.equals(directive)
                && rest.size() == 2
                && rest.get(1).equalsIgnoreCase("shared")
                && JOBDIR_ROOT.parser().apply(rest.subList(0, 1)).isPresent()) {
            return Optional.of(new Line(directive, rest.subList(0, 1), subject + ": shared has no effect"));
        }
        if (directive != null && directive.parser().apply(rest).isPresent()) {
            return Optional.of(new Line(directive, rest, null));
        }
        Optional<String> cause = UnsupportedDirectives.refusalReason(words);
        if (cause.isPresent()) {
            // Of "$max_load LOAD suspend", the mark still holds.
            boolean isMark = MAX_LOAD.equals(directive);
            String refusal = words.get(0) + (isMark ? " suspend" : "") + " is refused and left out: " + cause.get();
            return Optional.of(new Line(
                    isMark ? directive : null, isMark ? rest.subList(0, 1) : rest, place + ": " + refusal, refusal));
        }
        if (directive != null) {
            throw new FatalException(place + ": " + directive.name() + " takes " + directive.expectedArguments());
        }
        String hint = SpellingSuggester.didYouMean(words.get(0), DIRECTIVES.keySet());
        return Optional.of(new Line(null, rest, subject + " has no effect" + (hint == null ? "" : "; " + hint)));
    }

    private static <T> MomDirective<T> declare(MomDirective<T> directive) {
        DIRECTIVES.put(directive.name(), directive);
        return directive;
    }
}
