package org.partita.tests.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.partita.core.error.Fatal;
import org.partita.core.error.Refusal;
import org.partita.core.policy.BadLine;
import org.partita.core.syntax.Failure;
import org.partita.core.syntax.UsageError;

/** What every parser is held to. */
public final class Fuzz {
    /** An input that takes longer counts as a hang. */
    public static final int SECONDS = 10;

    private static final int SWOLLEN_LENGTH = 100_000;

    private Fuzz() {}

    /**
     * Repeats a piece of one input in 1,000 until it is long. A fuzzer's own inputs are too short to show recursion
     * that is too deep, or time that grows faster than the input.
     */
    public static String swollen(String text) {
        SplittableRandom random = new SplittableRandom(text.hashCode());
        if (text.isEmpty() || random.nextInt(1_000) > 0) {
            return text;
        }
        int from = random.nextInt(text.length());
        int to = Math.min(text.length(), from + (random.nextBoolean() ? 1 : random.nextInt(2, 10)));
        return text.substring(0, from)
                + text.substring(from, to).repeat(SWOLLEN_LENGTH / (to - from))
                + text.substring(to);
    }

    /** Gives nothing if the parser refuses in the product's own words. Whatever else it throws is a finding. */
    public static <T> Optional<T> attempt(Supplier<T> parser) {
        try {
            return Optional.of(parser.get());
        } catch (Refusal | UsageError | Failure | BadLine | Fatal refusal) {
            return Optional.empty();
        }
    }

    /** Whatever is taken prints as something that is taken too, and prints the same. */
    public static <S, T> void roundTrip(S written, Function<S, T> parser, Function<T, S> printer) {
        attempt(() -> parser.apply(written))
                .map(printer)
                .ifPresent(printed ->
                        assertThat(printer.apply(parser.apply(printed))).isEqualTo(printed));
    }
}
