package org.partita.core.hook;

import static org.partita.core.job.JobAttributes.*;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobAttributeValues;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Owner;
import org.partita.core.job.Placement;
import org.partita.core.json.PinnedFormat;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.value.Value;

/**
 * A job, or a change to one, as a hook reads it. Names have their canonical spelling, however they were typed.
 *
 * @param id absent until the job has been accepted
 * @param amounts the numeric resources as numbers of seconds, bytes or units, summed over all chunks
 */
@PinnedFormat("hook/job")
public record HookJobDescription(
        @Nullable String id,
        @Nullable Identity owner,
        Map<String, String> attributes,
        Map<String, String> resources,
        Map<String, BigDecimal> amounts,
        @Nullable Map<String, String> variables) {

    /** The owner of a job or the sender of a request. The first group is the primary one. */
    public record Identity(String user, List<String> groups, String host) {
        public static Identity of(Owner owner) {
            return new Identity(owner.user(), owner.groups(), owner.host());
        }
    }

    /** Describes a job that has been accepted. */
    public static HookJobDescription of(
            String id,
            String queue,
            JobSpec spec,
            @Nullable Placement placement,
            @Nullable Map<String, String> variables) {
        JobAttributeValues values = new JobAttributeValues(queue, spec, placement);
        Map<String, String> attributes = values.texts(NAME, QUEUE, PROJECT, ACCOUNT, PRIORITY, RERUNNABLE);
        attributes.putAll(toTextMap(spec.options().values()));
        attributes.putAll(values.texts(EXEC_HOST, EXEC_VNODE));
        Resources resources = spec.request().resources();
        return new HookJobDescription(
                id,
                Identity.of(spec.owner()),
                attributes,
                toTextMap(resources.values()),
                amounts(resources),
                variables);
    }

    public HookJobDescription withVariables(Map<String, String> otherVariables) {
        return new HookJobDescription(id, owner, attributes, resources, amounts, otherVariables);
    }

    public static Map<String, String> toTextMap(Map<String, Value> values) {
        Map<String, String> texts = new LinkedHashMap<>();
        values.forEach((name, value) -> texts.put(name, value.text()));
        return texts;
    }

    public static Map<String, BigDecimal> amounts(Resources resources) {
        Map<String, BigDecimal> amounts = new LinkedHashMap<>();
        resources.values().forEach((name, value) -> {
            if (value instanceof Quantity quantity) {
                amounts.put(
                        name,
                        value instanceof DecimalValue decimalValue
                                ? decimalValue.number()
                                : BigDecimal.valueOf(quantity.amount()));
            }
        });
        return amounts;
    }
}
