package org.partita.core.job;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Attribute;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Text;
import org.partita.core.value.Value;

/**
 * The attribute values of a job that both the server and its moms know. Status, hooks and job classes all read them
 * here. The attributes that only the server can work out are added by its status writer.
 */
public record JobAttributeValues(
        String queue, JobSpec spec, @Nullable Placement placement) {
    /** The attributes that are not among the job's options. */
    private static final IdentityHashMap<Attribute<?>, Function<JobAttributeValues, @Nullable Value>> FIELDS =
            new IdentityHashMap<>();

    static {
        FIELDS.put(JobAttributes.NAME, job -> new Text(job.spec.name()));
        FIELDS.put(JobAttributes.QUEUE, job -> new Text(job.queue));
        FIELDS.put(JobAttributes.PROJECT, job -> new Text(job.spec.project()));
        FIELDS.put(JobAttributes.ACCOUNT, job -> job.spec.account() == null ? null : new Text(job.spec.account()));
        FIELDS.put(JobAttributes.PRIORITY, job -> new IntegerValue(job.spec.priority()));
        FIELDS.put(JobAttributes.RERUNNABLE, job -> new BooleanValue(job.spec.rerunnable()));
        FIELDS.put(JobAttributes.EXEC_HOST, job -> job.placement == null ? null : new Text(job.placement.execHost()));
        FIELDS.put(JobAttributes.EXEC_VNODE, job -> job.placement == null ? null : new Text(job.placement.execVnode()));
    }

    /** Returns the attribute's value, else its default, else null. */
    public @Nullable Value get(Attribute<?> attribute) {
        Function<JobAttributeValues, @Nullable Value> field = FIELDS.get(attribute);
        return field == null ? spec.options().value(attribute) : field.apply(this);
    }

    /** Returns those of the attributes that have a value, as texts by name. */
    public Map<String, String> texts(Attribute<?>... attributes) {
        Map<String, String> texts = new LinkedHashMap<>();
        for (Attribute<?> attribute : attributes) {
            Value value = get(attribute);
            if (value != null) {
                texts.put(attribute.name(), value.text());
            }
        }
        return texts;
    }
}
