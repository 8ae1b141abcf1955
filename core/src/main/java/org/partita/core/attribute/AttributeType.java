package org.partita.core.attribute;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.partita.core.error.ErrorCode;
import org.partita.core.value.Count;
import org.partita.core.value.Flag;
import org.partita.core.value.Quantity;
import org.partita.core.value.Real;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;
import org.partita.core.value.Text;
import org.partita.core.value.TextList;
import org.partita.core.value.TimeBounds;
import org.partita.core.value.Value;

/**
 * The type of an attribute.
 *
 * @param expects what to write, for help and reference pages
 * @param parser checks what a person wrote
 * @param reader gives a stored value to the code
 */
public record AttributeType<T>(Shape shape, String expects, Function<String, Value> parser, Function<Value, T> reader) {
    public static final AttributeType<Boolean> BOOLEAN =
            new AttributeType<>(Shape.BOOLEAN, "boolean", Flag::parse, value -> ((Flag) value).on());
    public static final AttributeType<Long> INTEGER =
            new AttributeType<>(Shape.NUMBER, "integer", Count::parse, AttributeType::amount);
    public static final AttributeType<Double> REAL = new AttributeType<>(
            Shape.NUMBER,
            "number",
            Real::parse,
            value -> ((Real) value).number().doubleValue());
    public static final AttributeType<Long> DURATION = new AttributeType<>(
            Shape.DURATION, "duration", text -> Span.parse(text).bounded(), AttributeType::amount);
    public static final AttributeType<Long> TIME = new AttributeType<>(
            Shape.TIME,
            "time",
            text -> new Count(TimeBounds.bounded(Count.parse(text).amount())),
            AttributeType::amount);
    public static final AttributeType<String> TEXT = new AttributeType<>(Shape.TEXT, "text", Text::parse, Value::text);

    /** Text that usage is kept under. */
    public static final AttributeType<String> KEY =
            new AttributeType<>(Shape.TEXT, "text", text -> new Text(Text.requireKey(text)), Value::text);

    public static final AttributeType<List<String>> LIST =
            new AttributeType<>(Shape.LIST, "list", TextList::parse, value -> ((TextList) value).items());

    /** A number of seconds that PBS prints as an integer. It may be written as a duration. */
    public static final AttributeType<Long> SECONDS = new AttributeType<>(
            Shape.NUMBER,
            "seconds",
            text -> new Count(Span.parse(text).bounded().seconds()),
            AttributeType::amount);

    public static final AttributeType<Resources> RESOURCES = compound(Shape.RESOURCES, "value for each resource");
    public static final AttributeType<Resources> RESOURCE_LIMITS =
            compound(Shape.RESOURCE_LIMITS, "list of limits for each resource");
    public static final AttributeType<Map<String, String>> VARIABLES = compound(Shape.VARIABLES, "variables");

    public static AttributeType<Long> integer(long least, long most) {
        String expects = "integer from " + least + " to " + most;
        return INTEGER.requiring(expects, number -> number >= least && number <= most);
    }

    public static AttributeType<String> matching(String expects, String regex) {
        return TEXT.requiring(expects, Pattern.compile(regex).asMatchPredicate());
    }

    /** Text in a language of its own. It is stored as the writer spells it. */
    public static <T> AttributeType<T> parsed(String expects, Function<String, T> parser, Function<T, String> writer) {
        return new AttributeType<>(
                Shape.TEXT,
                expects,
                text -> new Text(writer.apply(parser.apply(Text.parse(text).text()))),
                value -> parser.apply(value.text()));
    }

    /** The same for a list. */
    public static <T> AttributeType<T> items(
            String expects, Function<List<String>, T> parser, Function<T, List<String>> writer) {
        return new AttributeType<>(
                Shape.LIST,
                expects,
                text -> new TextList(
                        writer.apply(parser.apply(TextList.parse(text).items()))),
                value -> parser.apply(((TextList) value).items()));
    }

    /** One of an enum's constants, in any letter case and shortened to any prefix that only it has. */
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
                Shape.TEXT,
                expects,
                text -> new Text(spelling.apply(choose.apply(text))),
                value -> requireNonNull(bySpelling.get(value.text())));
    }

    /** A list of an enum's constants, each written as for {@link #choice}. */
    public static <E extends Enum<E>> AttributeType<List<E>> choices(Class<E> type, Function<E, String> spelling) {
        AttributeType<E> one = choice(type, spelling);
        return items(
                one.expects().replaceFirst("one", "some"),
                names -> names.stream().map(one.parser().andThen(one.reader())).toList(),
                chosen -> chosen.stream().map(spelling).toList());
    }

    /** This type, narrowed to the values that pass a test. */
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

    private static <T> AttributeType<T> compound(Shape shape, String expects) {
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
