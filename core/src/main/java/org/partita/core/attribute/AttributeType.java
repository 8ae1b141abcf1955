package org.partita.core.attribute;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.partita.core.error.ErrorCode;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.TimeBounds;
import org.partita.core.value.Value;

/**
 * The type of an attribute.
 *
 * @param syntaxHelp describes the valid values, for help and reference pages
 * @param parser validates user input and converts it to the stored value
 * @param reader converts a stored value to its Java type
 */
public record AttributeType<T>(
        AttributeShape shape, String syntaxHelp, Function<String, Value> parser, Function<Value, T> reader) {
    public static final AttributeType<Boolean> BOOLEAN = new AttributeType<>(
            AttributeShape.BOOLEAN, "boolean", BooleanValue::parse, value -> ((BooleanValue) value).on());
    public static final AttributeType<Long> INTEGER =
            new AttributeType<>(AttributeShape.NUMBER, "integer", IntegerValue::parse, AttributeType::amount);
    public static final AttributeType<Double> REAL = new AttributeType<>(
            AttributeShape.NUMBER,
            "number",
            DecimalValue::parse,
            value -> ((DecimalValue) value).number().doubleValue());
    public static final AttributeType<Long> DURATION = new AttributeType<>(
            AttributeShape.DURATION,
            "duration",
            text -> DurationValue.parse(text).requireInBounds(),
            AttributeType::amount);
    public static final AttributeType<Long> TIME = new AttributeType<>(
            AttributeShape.TIME,
            "time",
            text -> new IntegerValue(
                    TimeBounds.requireInBounds(IntegerValue.parse(text).amount())),
            AttributeType::amount);
    public static final AttributeType<String> TEXT =
            new AttributeType<>(AttributeShape.TEXT, "text", Text::parse, Value::text);

    /** Text that serves as a key under which usage is recorded. */
    public static final AttributeType<String> USAGE_KEY = new AttributeType<>(
            AttributeShape.TEXT, "text", text -> new Text(Text.requireIndexableKey(text)), Value::text);

    public static final AttributeType<List<String>> LIST =
            new AttributeType<>(AttributeShape.LIST, "list", TextList::parse, value -> ((TextList) value).items());

    /** A number of seconds that PBS prints as an integer. It may be written as a duration. */
    public static final AttributeType<Long> SECONDS = new AttributeType<>(
            AttributeShape.NUMBER,
            "seconds",
            text -> new IntegerValue(DurationValue.parse(text).requireInBounds().seconds()),
            AttributeType::amount);

    public static final AttributeType<Resources> RESOURCES =
            compound(AttributeShape.RESOURCES, "value for each resource");
    public static final AttributeType<Resources> RESOURCE_LIMITS =
            compound(AttributeShape.RESOURCE_LIMITS, "list of limits for each resource");
    public static final AttributeType<Map<String, String>> VARIABLES = compound(AttributeShape.VARIABLES, "variables");

    public static AttributeType<Long> integer(long min, long max) {
        String expects = "integer from " + min + " to " + max;
        return INTEGER.requiring(expects, number -> number >= min && number <= max);
    }

    public static AttributeType<String> matching(String expects, String regex) {
        return TEXT.requiring(expects, Pattern.compile(regex).asMatchPredicate());
    }

    /** A type for text with a syntax of its own. The value is stored in the normal form that the formatter gives it. */
    public static <T> AttributeType<T> parsed(
            String expects, Function<String, T> parser, Function<T, String> formatter) {
        return new AttributeType<>(
                AttributeShape.TEXT,
                expects,
                text -> new Text(formatter.apply(parser.apply(Text.parse(text).text()))),
                value -> parser.apply(value.text()));
    }

    /** Like {@link #parsed}, but for a list of items. */
    public static <T> AttributeType<T> parsedList(
            String expects, Function<List<String>, T> parser, Function<T, List<String>> formatter) {
        return new AttributeType<>(
                AttributeShape.LIST,
                expects,
                text -> new TextList(
                        formatter.apply(parser.apply(TextList.parse(text).items()))),
                value -> parser.apply(((TextList) value).items()));
    }

    /**
     * A type for one of an enum's constants, which may be written in any letter case and shortened to any unique
     * prefix.
     */
    public static <E extends Enum<E>> AttributeType<E> choice(Class<E> type, Function<E, String> spelling) {
        List<E> choices = List.of(type.getEnumConstants());
        String expects = choices.stream().map(spelling).collect(Collectors.joining(", ", "one of ", ""));
        Function<String, E> choose = text -> {
            String typed = text.strip();
            List<E> matches = choices.stream()
                    .filter(choice -> spelling.apply(choice).regionMatches(true, 0, typed, 0, typed.length()))
                    .toList();
            return matches.stream()
                    .filter(choice ->
                            matches.size() == 1 || spelling.apply(choice).equalsIgnoreCase(typed))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.BAD_VALUE.because("expected " + expects));
        };
        Map<String, E> bySpelling = choices.stream().collect(Collectors.toMap(spelling, choice -> choice));
        return new AttributeType<>(
                AttributeShape.TEXT,
                expects,
                text -> new Text(spelling.apply(choose.apply(text))),
                value -> requireNonNull(bySpelling.get(value.text())));
    }

    /** A list of an enum's constants, each written as for {@link #choice}. */
    public static <E extends Enum<E>> AttributeType<List<E>> choices(Class<E> type, Function<E, String> spelling) {
        AttributeType<E> one = choice(type, spelling);
        return parsedList(
                one.syntaxHelp().replaceFirst("one", "some"),
                names -> names.stream().map(one.parser().andThen(one.reader())).toList(),
                chosen -> chosen.stream().map(spelling).toList());
    }

    /** Returns this type, restricted to the values that pass a test. */
    public AttributeType<T> requiring(String narrower, Predicate<T> test) {
        Function<String, Value> checked = text -> {
            Value value = parser.apply(text);
            if (!test.test(reader.apply(value))) {
                throw ErrorCode.BAD_VALUE.because("expected " + narrower);
            }
            return value;
        };
        return new AttributeType<>(shape, narrower, checked, reader);
    }

    private static long amount(Value value) {
        return ((Quantity) value).amount();
    }

    private static <T> AttributeType<T> compound(AttributeShape shape, String expects) {
        return new AttributeType<>(
                shape,
                expects,
                text -> {
                    throw ErrorCode.BAD_VALUE.because("expected a " + expects + ", as in attribute.name=value");
                },
                value -> {
                    throw new IllegalStateException(shape + " is not stored as one value");
                });
    }
}
