package org.partita.commands.qselect;

import static org.partita.core.job.JobAttributes.*;

import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.partita.commands.layout.ApiObject;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
import org.partita.core.job.JobAttributes;
import org.partita.core.qsub.QsubOptions;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/**
 * The tests on a job's attributes that qselect applies, all of which must pass. A bad value is thrown as a
 * {@link Refusal}.
 */
final class SelectionCriteria implements Predicate<ApiObject> {
    private static final Map<Character, Attribute<Long>> TIMES = Map.of(
            'a',
            START_AFTER,
            'c',
            CREATED,
            'e',
            ELIGIBLE,
            'm',
            MODIFIED,
            'q',
            QUEUED,
            's',
            STARTED,
            't',
            ESTIMATED_START);

    /** A comma starts another test only before a name and an operator, so that a value can be a list. */
    private static final Pattern BETWEEN_RESOURCES = Pattern.compile(",(?=\\s*+[\\w-]++(?:\\.\\w\\w\\.|=))");

    private final List<Attribute<?>> requiredAttributes = new ArrayList<>();
    private final List<Predicate<ApiObject>> tests = new ArrayList<>();
    private final ZonedDateTime now;

    SelectionCriteria(ZonedDateTime now) {
        this.now = now;
    }

    List<Attribute<?>> requiredAttributes() {
        return requiredAttributes;
    }

    @Override
    public boolean test(ApiObject job) {
        return tests.stream().allMatch(test -> test.test(job));
    }

    void matchEqual(Attribute<?> attribute, String text) {
        add(attribute, job -> job.text(attribute).filter(text::equals).isPresent());
    }

    void matchHolds(String letters) {
        matchEqual(
                HOLDS,
                Holds.includesPasswordHold(letters)
                        ? letters
                        : Holds.parse(letters).text());
    }

    void matchRerunnable(String text) {
        matchEqual(RERUNNABLE, BooleanValue.parse(text).text());
    }

    void matchArrays(boolean wanted) {
        tests.add(job -> job.name().contains("[]") == wanted);
    }

    void matchCheckpoint(String text) {
        Predicate<Optional<String>> test = SelectionComparison.parse(text.startsWith(".") ? text : ".eq." + text)
                .toPredicate(SelectionCriteria::checkpointOrder, SelectionCriteria::checkpointOrder);
        add(JobAttributes.CHECKPOINT, job -> test.test(job.text(JobAttributes.CHECKPOINT)));
    }

    /** PBS orders the checkpoint intervals, which no job has in Partita, between the two values that a job can have. */
    private static Value checkpointOrder(String value) {
        if (value.matches(QsubOptions.CHECKPOINT_INTERVALS)) {
            return new IntegerValue(1);
        }
        return new IntegerValue(JobAttributes.CHECKPOINT.parse(value).equals("n") ? 2 : 0);
    }

    void matchPriority(String text) {
        compare(PRIORITY, text, IntegerValue::parse);
    }

    /** The text is a letter that selects the attribute, followed by a comparison. */
    void matchTime(String text) {
        if (text.startsWith("g")) {
            compare(JobAttributes.ELIGIBLE_TIME, text.substring(1), DurationValue::parse);
            return;
        }
        Attribute<Long> attribute = text.isEmpty() ? null : TIMES.get(text.charAt(0));
        if (attribute == null) {
            throw ErrorCode.BAD_VALUE.because("expected one of a, c, e, g, m, q, s and t before the time");
        }
        compare(attribute, text.substring(1), time -> new IntegerValue(QselectTimeParser.parse(time, now)));
    }

    void matchResources(String list, ResourceCatalog catalog) {
        for (String text : BETWEEN_RESOURCES.split(list, -1)) {
            SelectionComparison comparison = SelectionComparison.parse(text);
            if (comparison.subject().isEmpty()) {
                throw ErrorCode.BAD_VALUE.because("expected a comparison such as ncpus.gt.4");
            }
            ResourceDef resource = catalog.require(comparison.subject(), comparison.subject());
            Predicate<Optional<String>> test =
                    comparison.toPredicate(resource.type()::parse, value -> asCurrentType(resource, value));
            add(RESOURCE_LIST, job -> test.test(job.resource(RESOURCE_LIST, resource.name())));
        }
    }

    /** A finished job may date from when the resource had another type. */
    private static Value asCurrentType(ResourceDef resource, String value) {
        try {
            return resource.type().parse(value);
        } catch (Refusal otherType) {
            return new Text(value);
        }
    }

    private void compare(Attribute<?> attribute, String text, Function<String, Value> operandParser) {
        SelectionComparison comparison = SelectionComparison.parse(text);
        if (!comparison.subject().isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected a value, or a comparison such as .gt.5");
        }
        Predicate<Optional<String>> test = comparison.toPredicate(
                operandParser,
                attribute.shape() == AttributeShape.DURATION ? DurationValue::parse : IntegerValue::parse);
        add(attribute, job -> test.test(job.text(attribute)));
    }

    private void add(Attribute<?> attribute, Predicate<ApiObject> test) {
        requiredAttributes.add(attribute);
        tests.add(test);
    }
}
