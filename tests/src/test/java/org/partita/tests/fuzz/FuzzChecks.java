package org.partita.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.partita.core.error.FatalException;
import org.partita.core.error.Refusal;
import org.partita.core.policy.BadLineException;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.syntax.UsageError;

/** The checks that every fuzzed parser must pass. */
public final class FuzzChecks {
    /** An input that takes longer than this counts as a hang. */
    public static final int TIMEOUT_SECONDS = 10;

    private static final int INFLATED_LENGTH = 100_000;

    private FuzzChecks() {}

    /**
     * For one input in 1,000, repeats a piece of it until the input is long. A fuzzer's own inputs are too short to
     * reveal excessive recursion, or time that grows faster than the input.
     */
    public static String sometimesInflated(String text) {
        SplittableRandom random = new SplittableRandom(text.hashCode());
        if (text.isEmpty() || random.nextInt(1_000) > 0) {
            return text;
        }
        int from = random.nextInt(text.length());
        int to = Math.min(text.length(), from + (random.nextBoolean() ? 1 : random.nextInt(2, 10)));
        return text.substring(0, from)
                + text.substring(from, to).repeat(INFLATED_LENGTH / (to - from))
                + text.substring(to);
    }

    /**
     * Returns empty if the parser refuses the input with one of the product's own errors. Any other exception fails the
     * test.
     */
    public static <T> Optional<T> tryParse(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (Refusal | UsageError | CommandFailure | BadLineException | FatalException refusal) {
            return Optional.empty();
        }
    }

    /** Checks that an accepted input prints as text that is also accepted, and that prints the same again. */
    public static <S, T> void assertRoundTrip(S written, Function<S, T> parser, Function<T, S> printer) {
        tryParse(() -> parser.apply(written))
                .map(printer)
                .ifPresent(printed ->
                        assertThat(printer.apply(parser.apply(printed))).isEqualTo(printed));
    }
}
