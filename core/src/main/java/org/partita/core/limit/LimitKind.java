package org.partita.core.limit;

import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Role;
import org.partita.core.job.Job;
import org.partita.core.json.ApiSchema;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;

@ApiSchema(
        name = "Family",
        description =
                "The kinds of limit. Each has an attribute for a number of jobs and one for resources, on queues and on the server.")
public enum LimitKind {
    RUN("max_run", "max_run_res", "running"),
    RUN_SOFT("max_run_soft", "max_run_res_soft", "running before they can be preempted for it"),
    QUEUED("max_queued", "max_queued_res", "unfinished"),
    THRESHOLD("queued_jobs_threshold", "queued_jobs_threshold_res", "waiting to start");

    private static final AttributeType<LimitList> LIMITS = new AttributeType<>(
            AttributeShape.LIMITS,
            "limits",
            text -> LimitList.parse(text, IntegerValue::parse).value(),
            value -> LimitList.parse(value.text(), IntegerValue::parse));

    private final String jobsName;
    private final String resourcesName;
    private final String counted;

    LimitKind(String jobsName, String resourcesName, String counted) {
        this.jobsName = jobsName;
        this.resourcesName = resourcesName;
        this.counted = counted;
    }

    public Attribute<LimitList> jobsAttribute() {
        return Attribute.settable(jobsName, LIMITS, "The most jobs that may be " + counted)
                .setBy(Role.OPERATOR);
    }

    public Attribute<Resources> resourcesAttribute() {
        return Attribute.settable(resourcesName, AttributeType.RESOURCE_LIMITS, "The same for the sum of a resource")
                .setBy(Role.OPERATOR);
    }

    public boolean counts(Job job) {
        return switch (this) {
            case RUN, RUN_SOFT ->
                job.activeRun().filter(run -> !run.isSuspended()).isPresent();
            case QUEUED -> true;
            case THRESHOLD -> job.isPending();
        };
    }
}
