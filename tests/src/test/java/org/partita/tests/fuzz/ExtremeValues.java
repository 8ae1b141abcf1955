package org.partita.tests.fuzz;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.resource.ResourceType;

/**
 * Generates values at and beyond the bounds of each type. No text has a colon, an at sign or a leading slash, so that
 * none can name another host, or a file outside the cluster's own directories.
 */
final class ExtremeValues {
    private static final List<String> NUMBERS = List.of(
            "0",
            "-1",
            "2147483647",
            "2147483648",
            "253402214400",
            "9007199254740993",
            "4611686018427387904",
            "9223372036854775807",
            "-9223372036854775808",
            "99999999999999999999",
            "9223372036854.775807",
            "0.000001",
            "1e308");
    private static final List<String> DURATIONS =
            List.of("0", "1", "10000000:00:00", "999999999:99:99", "999999999999", "36000000000", "-1");
    private static final List<String> SIZES = List.of("0", "1b", "8191pb", "4096pb", "9223372036854774784b", "-1kb");

    private final Random random;
    private final List<String> texts;

    ExtremeValues(Random random) {
        this.random = random;
        texts = List.of(
                "",
                " ",
                "a\0b",
                "a\nb",
                "x\udce9",
                "\ud83d",
                "\ud83d\ude00\uffff\u2028",
                "\\u0000'\"\\%s{,}",
                // The letters are random, because PostgreSQL compresses what goes into an index.
                randomLetters('a', 26, 512),
                randomLetters('a', 26, 4000),
                randomLetters(0x20000, 40_000, 128),
                randomLetters(0x20000, 40_000, 236),
                randomLetters('a', 26, 70_000),
                "9223372036854775807",
                "ncpus**9999",
                "1e308*walltime*ncpus",
                "0/0");
    }

    List<String> texts() {
        return texts;
    }

    List<BigDecimal> numbers() {
        return NUMBERS.stream().map(BigDecimal::new).toList();
    }

    List<String> of(ResourceType type) {
        return switch (type) {
            case LONG, FLOAT -> NUMBERS;
            case SIZE -> SIZES;
            case DURATION -> DURATIONS;
            case BOOLEAN -> List.of("\ud83d");
            case STRING, STRING_ARRAY -> texts;
        };
    }

    /** Returns the values for an attribute that is not set per resource. */
    List<String> of(AttributeShape shape) {
        return switch (shape) {
            case BOOLEAN -> of(ResourceType.BOOLEAN);
            case DURATION -> DURATIONS;
            case NUMBER, TIME ->
                Stream.concat(NUMBERS.stream(), DURATIONS.stream()).toList();
            case LIMITS -> limits(ResourceType.LONG);
            default -> texts;
        };
    }

    List<String> limits(ResourceType type) {
        return Stream.concat(
                        of(type).stream().map(amount -> "[u:PBS_GENERIC=" + amount + "]"),
                        sample(3, texts).stream().map(name -> "[p:" + name + "=1]"))
                .toList();
    }

    /** Returns up to the given number of the values, in a random order. */
    <T> List<T> sample(int count, List<T> all) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.min(count, all.size()));
    }

    private String randomLetters(int first, int kinds, int count) {
        return random.ints(count, first, first + kinds)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
