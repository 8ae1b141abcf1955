package org.partita.tests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.partita.tests.fixture.CheckoutPaths;
import org.partita.tests.fixture.RealCluster;

/**
 * Runs each tutorial's "sh" blocks in one shell, as a reader would. A block must print what the "text" block directly
 * after it shows, or nothing if there is none. Each tutorial starts and stops a cluster of its own.
 */
class TutorialsTest {
    private static final Pattern STEP = Pattern.compile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?");
    private static final String END_OF_STEP = "@@end-of-step@@";

    /** A part of the printed output that differs between runs: how the page shows it, and what a run may print. */
    private record Variable(Pattern shown, String printed) {
        Variable(String shown, String printed) {
            this(Pattern.compile(shown), printed);
        }

        Variable(String shownAndPrinted) {
            this(shownAndPrinted, shownAndPrinted);
        }
    }

    private static final List<Variable> VARIABLES = List.of(
            new Variable("\\s+"), // Columns widen to fit names.
            new Variable("-{3,}"),
            new Variable("\\b(head|alice)\\b", "[^\\s@]+"),
            new Variable("/tmp/tmp\\.\\w+", "\\S+"),
            new Variable("[A-Z][a-z]{2} [A-Z][a-z]{2} +\\d+"),
            new Variable("\\d{4}-\\d\\d-\\d\\dT?|\\d\\d/\\d\\d/\\d{4}"),
            new Variable("\\d\\d:\\d\\d(:\\d\\d)?"),
            new Variable("[0-9a-f]{64}"), // a sign-in code
            new Variable("\\d+ (rows|files)"),
            new Variable("\\d{4,}", "\\d+")); // ports, pids and years

    /** The tutorials run side by side, because most of their time goes to starting and stopping daemons. */
    @Test
    void eachBlockPrintsWhatThePageShows() {
        Stream.of("tutorial-user.md", "tutorial-admin.md")
                .parallel()
                .map(page -> catchThrowable(() -> follow(page)))
                .toList()
                .forEach(failure -> assertThat(failure).doesNotThrowAnyException());
    }

    private static void follow(String page) throws IOException {
        List<MatchResult> steps = STEP.matcher(Files.readString(CheckoutPaths.ROOT.resolve("docs/" + page)))
                .results()
                .toList();
        assertThat(steps).isNotEmpty();
        try (RealCluster host = new RealCluster()) {
            // With this TMPDIR, the tutorial's directories are deleted with the fixture's.
            host.write(
                    "tutorial.sh",
                    steps.stream()
                            .map(step -> step.group(1) + "echo " + END_OF_STEP + "\n")
                            .collect(Collectors.joining("", "export TMPDIR=\"$PWD\"\n", "")));
            String output = host.attempt("trap 'partita down >/dev/null' EXIT; trap exit TERM; . ./tutorial.sh")
                    .output();
            String[] printed = output.split(END_OF_STEP + "\n", -1);
            assertThat(printed).as(output).hasSize(steps.size() + 1);
            SoftAssertions.assertSoftly(softly -> {
                for (int i = 0; i < steps.size(); i++) {
                    String shown = Objects.requireNonNullElse(steps.get(i).group(2), "");
                    softly.assertThat(printed[i].strip())
                            .withFailMessage("%s", steps.get(i).group() + "\nprinted:\n" + printed[i])
                            .matches(toRegex(shown.strip()));
                }
            });
        }
    }

    private static String toRegex(String shown) {
        StringBuilder regex = new StringBuilder();
        int at = 0;
        while (at < shown.length()) {
            String part = Pattern.quote(shown.substring(at, at + 1));
            int end = at + 1;
            for (Variable variable : VARIABLES) {
                Matcher matcher = variable.shown().matcher(shown).useTransparentBounds(true);
                if (matcher.region(at, shown.length()).lookingAt()) {
                    part = "(?:" + variable.printed() + ")";
                    end = matcher.end();
                    break;
                }
            }
            regex.append(part);
            at = end;
        }
        return regex.toString();
    }
}
