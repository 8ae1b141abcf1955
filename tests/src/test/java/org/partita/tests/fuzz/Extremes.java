package org.partita.tests.fuzz;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.Shape;
import org.partita.core.resource.ResourceType;

/**
 * Values at and beyond the bounds of each type. No text has a colon, an at sign or a leading slash, so that none names another host, or a
 * file outside the cluster's own directories.
 */
final class Extremes {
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

    Extremes(Random random) {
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
                // Random letters, since PostgreSQL compresses what goes into an index.
                letters('a', 26, 512),
                letters('a', 26, 4000),
                letters(0x20000, 40_000, 128),
                letters(0x20000, 40_000, 236),
                letters('a', 26, 70_000),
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

    /** For an attribute that is not set by resource. */
    List<String> of(Shape shape) {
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
                        some(3, texts).stream().map(name -> "[p:" + name + "=1]"))
                .toList();
    }

    /** So many of them, or all, in a random order. */
    <T> List<T> some(int count, List<T> all) {
        List<T> shuffled = new ArrayList<>(all);
        Collections.shuffle(shuffled, random);
        return shuffled.subList(0, Math.min(count, all.size()));
    }

    private String letters(int first, int kinds, int count) {
        return random.ints(count, first, first + kinds)
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }
}
