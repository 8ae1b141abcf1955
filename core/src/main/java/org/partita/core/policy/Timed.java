package org.partita.core.policy;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;
import org.partita.core.attribute.Shape;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/**
 * A setting that may differ between prime time and the rest. Each item may end in prime, non_prime or all.
 *
 * @param prime the items that hold in prime time, in order
 */
public record Timed<T>(List<T> prime, List<T> nonPrime) {
    private static final Pattern QUALIFIED = Pattern.compile("(?i)(.*\\S)\\s+(prime|non[-_]?prime|all)");

    private record Item(String value, boolean inPrime, boolean inNonPrime) {
        static Item parse(String text) {
            Matcher parts = QUALIFIED.matcher(text);
            String when = parts.matches() ? parts.group(2).toLowerCase(Locale.ROOT) : "all";
            return new Item(parts.matches() ? parts.group(1) : text, !when.startsWith("non"), !when.equals("prime"));
        }

        String text(String canonical) {
            return canonical + (inPrime == inNonPrime ? "" : inPrime ? " prime" : " non_prime");
        }
    }

    public List<T> during(boolean isPrime) {
        return isPrime ? prime : nonPrime;
    }

    public Stream<T> all() {
        return Stream.concat(prime.stream(), nonPrime.stream());
    }

    /** For an attribute with one value: the last that was given for this time, else its default. */
    public static <T> T value(Settings settings, Attribute<Timed<T>> attribute, boolean isPrime) {
        List<T> given = settings.get(attribute).during(isPrime);
        return given.isEmpty() ? Settings.NONE.get(attribute).during(isPrime).get(0) : given.get(given.size() - 1);
    }

    /** One value, or one for each time: "True", or "True prime, False non_prime". */
    static <T> AttributeType<Timed<T>> one(AttributeType<T> inner) {
        return new AttributeType<>(
                Shape.TEXT,
                inner.expects() + ", timed",
                text -> new Text(lastForEachTime(
                        text, value -> inner.parser().apply(value).text())),
                value -> read(value, inner.parser().andThen(inner.reader())));
    }

    static <T> AttributeType<Timed<T>> list(String expects, Function<String, T> parser, Function<T, String> writer) {
        return new AttributeType<>(
                Shape.LIST,
                expects + ", timed",
                text -> new TextList(canonical(text, parser.andThen(writer))),
                value -> read(value, parser));
    }

    private static String lastForEachTime(String text, Function<String, String> spelling) {
        Timed<String> given = read(Text.parse(text), spelling);
        Optional<String> prime = given.prime().stream().reduce((earlier, later) -> later);
        Optional<String> rest = given.nonPrime().stream().reduce((earlier, later) -> later);
        return prime.equals(rest)
                ? prime.orElse("")
                : Stream.concat(
                                prime.map(value -> value + " prime").stream(),
                                rest.map(value -> value + " non_prime").stream())
                        .collect(Collectors.joining(", "));
    }

    private static List<String> canonical(String text, Function<String, String> spelling) {
        return items(text).map(item -> item.text(spelling.apply(item.value()))).toList();
    }

    private static <T> Timed<T> read(Value value, Function<String, T> parser) {
        return new Timed<>(
                items(value.text())
                        .filter(Item::inPrime)
                        .map(Item::value)
                        .map(parser)
                        .toList(),
                items(value.text())
                        .filter(Item::inNonPrime)
                        .map(Item::value)
                        .map(parser)
                        .toList());
    }

    private static Stream<Item> items(String text) {
        return Stream.of(Text.parse(text).text().split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(Item::parse);
    }
}
