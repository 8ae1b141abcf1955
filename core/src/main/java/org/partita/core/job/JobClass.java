package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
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
        StringJoiner key = new StringJoiner("\n").add(request.select().text());
        key.add(owner.text()).add(String.join(",", owner.groups())).add(Integer.toString(job.evictions()));
        schedulingValues(job).forEach(value -> key.add(value == null ? "" : value.text()));
        if (job.isInTree() || job.members().parental()) {
            key.add(job.rootId() + " " + job.depth() + " " + job.members().parental());
        }
        if (job.isArray() || job.isSubjob()) {
            key.add(JobIds.numberOf(job.id()) + "[] " + job.rank());
        }
        job.failedStarts().avoidedMoms().forEach(mom -> key.add("not " + mom));
        request.resources().values().forEach((name, value) -> key.add(name + "=" + value.text()));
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
