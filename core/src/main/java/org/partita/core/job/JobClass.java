package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.ResourceRequest;
import org.partita.core.value.Value;

/**
 * An equivalence class of jobs. Jobs of one class look the same to a scheduler, so one reason explains why they all
 * wait. They have the same owner, resources and {@link AttributeFlag#SCHEDULING} attributes. A suspended job has a class
 * of its own, and so does an array.
 */
@PinnedFormat("database/job-class")
public record JobClass(@JsonValue String key) {
    private static final int TYPICAL_KEY_LENGTH = 200;
    private static final List<Attribute<?>> ATTRIBUTES =
            List.copyOf(JobAttributes.TABLE.flagged(AttributeFlag.SCHEDULING));

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public JobClass {}

    public static JobClass of(Job job) {
        if (job.activeRun().isPresent()) {
            return new JobClass(Long.toString(job.id()));
        }
        Owner owner = job.spec().owner();
        ResourceRequest request = job.request();
        // No value can contain a line break, so different requests never share a key.
        StringBuilder key = new StringBuilder(TYPICAL_KEY_LENGTH).append(job.evictions());
        key.append('\n').append(request.select().text());
        key.append('\n').append(owner.text());
        key.append('\n').append(String.join(",", owner.groups()));
        schedulingValues(job).forEach(value -> key.append('\n').append(value == null ? "" : value.text()));
        boolean isParent = job.members().parental();
        if (job.isInTree() || isParent) {
            key.append('\n').append(job.rootId() + " " + job.depth() + " " + isParent);
        }
        if (job.isArray() || job.isSubjob()) {
            key.append('\n').append(JobIds.numberOf(job.id()) + "[] " + job.rank());
        }
        job.failedStarts().avoidedMoms().forEach(mom -> key.append('\n').append("not " + mom));
        Map<String, Value> resources = request.resources().values();
        resources.forEach(
                (name, value) -> key.append('\n').append(name).append('=').append(value.text()));
        return new JobClass(key.toString());
    }

    /** The values of the attributes that a scheduler reads, with null for those that are unset. */
    public static List<@Nullable Value> schedulingValues(Job job) {
        JobAttributeValues all = new JobAttributeValues(job.queue(), job.spec(), null);
        List<@Nullable Value> values = new ArrayList<>(ATTRIBUTES.size());
        ATTRIBUTES.forEach(attribute -> values.add(all.get(attribute)));
        return values;
    }
}
