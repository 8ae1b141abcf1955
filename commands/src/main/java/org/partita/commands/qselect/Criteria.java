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
import org.partita.commands.layout.Status;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Shape;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
import org.partita.core.job.JobAttributes;
import org.partita.core.qsub.QsubOptions;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Count;
import org.partita.core.value.Flag;
import org.partita.core.value.Span;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/** Tests on a job's attributes, all of which must pass. A bad value is thrown as a Refusal. */
final class Criteria implements Predicate<Status> {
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

    private final List<Attribute<?>> needs = new ArrayList<>();
    private final List<Predicate<Status>> tests = new ArrayList<>();
    private final ZonedDateTime now;

    Criteria(ZonedDateTime now) {
        this.now = now;
    }

    List<Attribute<?>> needs() {
        return needs;
    }

    @Override
    public boolean test(Status job) {
        return tests.stream().allMatch(test -> test.test(job));
    }

    void equal(Attribute<?> attribute, String text) {
        add(attribute, job -> job.text(attribute).filter(text::equals).isPresent());
    }

    void holds(String letters) {
        equal(
                HOLDS,
                Holds.namesPassword(letters) ? letters : Holds.parse(letters).text());
    }

    void rerunnable(String text) {
        equal(RERUNNABLE, Flag.parse(text).text());
    }

    void arrays(boolean wanted) {
        tests.add(job -> job.name().contains("[]") == wanted);
    }

    void checkpoint(String text) {
        Predicate<Optional<String>> test = Comparison.parse(text.startsWith(".") ? text : ".eq." + text)
                .test(Criteria::checkpointOrder, Criteria::checkpointOrder);
        add(JobAttributes.CHECKPOINT, job -> test.test(job.text(JobAttributes.CHECKPOINT)));
    }

    /** PBS puts the values that no job has here between the two that one can have. */
    private static Value checkpointOrder(String value) {
        if (value.matches(QsubOptions.CHECKPOINT_INTERVALS)) {
            return new Count(1);
        }
        return new Count(JobAttributes.CHECKPOINT.parse(value).equals("n") ? 2 : 0);
    }

    void priority(String text) {
        compare(PRIORITY, text, Count::parse);
    }

    /** Takes a letter for the attribute, then a comparison. */
    void time(String text) {
        if (text.startsWith("g")) {
            compare(JobAttributes.ELIGIBLE_TIME, text.substring(1), Span::parse);
            return;
        }
        Attribute<Long> attribute = text.isEmpty() ? null : TIMES.get(text.charAt(0));
        if (attribute == null) {
            throw ErrorCode.BAD_VALUE.because("expected one of a, c, e, g, m, q, s and t before the time");
        }
        compare(attribute, text.substring(1), time -> new Count(DateTimes.parse(time, now)));
    }

    void resources(String list, Catalog catalog) {
        for (String text : BETWEEN_RESOURCES.split(list, -1)) {
            Comparison comparison = Comparison.parse(text);
            if (comparison.subject().isEmpty()) {
                throw ErrorCode.BAD_VALUE.because("expected a comparison such as ncpus.gt.4");
            }
            ResourceDef resource = catalog.require(comparison.subject(), comparison.subject());
            Predicate<Optional<String>> test =
                    comparison.test(resource.type()::parse, value -> asCurrentType(resource, value));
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
        Comparison comparison = Comparison.parse(text);
        if (!comparison.subject().isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("expected a value, or a comparison such as .gt.5");
        }
        Predicate<Optional<String>> test =
                comparison.test(operandParser, attribute.shape() == Shape.DURATION ? Span::parse : Count::parse);
        add(attribute, job -> test.test(job.text(attribute)));
    }

    private void add(Attribute<?> attribute, Predicate<Status> test) {
        needs.add(attribute);
        tests.add(test);
    }
}
