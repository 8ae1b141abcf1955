package org.partita.core.policy;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Settings;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.Value;

/**
 * A setting that may differ between prime and non-prime time. Each item may end in prime, non_prime or all.
 *
 * @param prime the items that apply in prime time, in order
 */
public record PrimeTimeSetting<T>(List<T> prime, List<T> nonPrime) {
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

    /** Reads a single-valued attribute: the last value that was given for prime or non-prime time, else its default. */
    public static <T> T value(Settings settings, Attribute<PrimeTimeSetting<T>> attribute, boolean isPrime) {
        List<T> given = settings.get(attribute).during(isPrime);
        return given.isEmpty() ? Settings.NONE.get(attribute).during(isPrime).get(0) : given.get(given.size() - 1);
    }

    /** The type of a setting with one value, or one for each period: "True", or "True prime, False non_prime". */
    static <T> AttributeType<PrimeTimeSetting<T>> single(AttributeType<T> inner) {
        return new AttributeType<>(
                AttributeShape.TEXT,
                inner.syntaxHelp() + ", timed",
                text -> new Text(lastForEachPeriod(
                        text, value -> inner.parser().apply(value).text())),
                value -> read(value, inner.parser().andThen(inner.reader())));
    }

    static <T> AttributeType<PrimeTimeSetting<T>> list(
            String expects, Function<String, T> parser, Function<T, String> writer) {
        return new AttributeType<>(
                AttributeShape.LIST,
                expects + ", timed",
                text -> new TextList(canonical(text, parser.andThen(writer))),
                value -> read(value, parser));
    }

    private static String lastForEachPeriod(String text, Function<String, String> spelling) {
        PrimeTimeSetting<String> given = read(Text.parse(text), spelling);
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

    private static <T> PrimeTimeSetting<T> read(Value value, Function<String, T> parser) {
        Function<Predicate<Item>, List<T>> select = when ->
                items(value.text()).filter(when).map(Item::value).map(parser).toList();
        return new PrimeTimeSetting<>(select.apply(Item::inPrime), select.apply(Item::inNonPrime));
    }

    private static Stream<Item> items(String text) {
        return Stream.of(Text.parse(text).text().split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(Item::parse);
    }
}
