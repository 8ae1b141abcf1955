package org.partita.core.limit;

import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.json.ApiSchema;
import org.partita.core.value.Quantity;
import org.partita.core.value.Value;

/**
 * One limit as it applies to one user, group or project, or to all jobs.
 *
 * @param queue absent for a limit of the server; the default queue's name also stands for its auto_route copies
 * @param resource absent for a limit on the number of jobs
 * @param most the maximum
 * @param generic whether the limit was set for PBS_GENERIC
 */
@ApiSchema(name = "Quota", description = "One limit as it applies to one holder.")
public record Quota(
        LimitKind family,
        @Nullable String queue,
        LimitEntity holder,
        @Nullable String resource,
        Value most,
        boolean generic) {
    public long maxAmount() {
        return ((Quantity) most).amount();
    }

    /**
     * How much of the limit a job takes. An array counts as all its remaining subjobs against limits on queued jobs,
     * and as one against run limits.
     */
    public long takenBy(Job job) {
        long each = resource == null ? 1 : Math.max(0, job.request().resources().amount(resource));
        int copies = family == LimitKind.QUEUED || family == LimitKind.THRESHOLD ? job.instanceCount() : 1;
        return copies > 0 && each > Long.MAX_VALUE / copies ? Long.MAX_VALUE : each * copies;
    }

    /** Formats the limit as qmgr shows it: max_run_res.ncpus = [u:PBS_GENERIC=4] on queue workq. */
    public String settingText() {
        return (resource == null
                        ? family.jobsAttribute().name()
                        : family.resourcesAttribute().name() + "." + resource)
                + " = [" + (generic ? holder.generic() : holder).text() + "=" + most.text() + "] on "
                + (queue == null ? "the server" : "queue " + queue);
    }

    /** Describes the limit and how much of it is in use. */
    public String describe(long inUse) {
        return settingText() + ", of which "
                + (holder.equals(LimitEntity.EVERYONE)
                        ? "all jobs have"
                        : holder.type().word() + " " + holder.name() + " has")
                + " " + ((Quantity) most).withAmount(inUse).text();
    }

    /** PBS's comment for a job that this limit keeps from running. */
    public String runLimitMessage() {
        String place = queue == null ? "Server" : "Queue " + queue;
        String type = holder.type().word();
        if (resource != null) {
            return generic ? place + " per-" + type + " limit reached on resource " + resource : resourceLimitMessage();
        }
        if (holder.equals(LimitEntity.EVERYONE)) {
            return place + " job limit has been reached.";
        }
        return generic
                ? holder.type().name().charAt(0) + type.substring(1) + " has reached "
                        + (queue == null ? "server" : "queue " + queue) + " running job limit."
                : place + " job limit reached for " + type + " " + holder.name();
    }

    /** PBS's error for a submission that this limit refuses. */
    public Refusal submissionRefusal(long inUse) {
        String type = holder.type().word();
        String line;
        if (generic) {
            line = "would exceed " + (queue == null ? "complex" : "queue generic") + "'s per-" + type + " limit"
                    + (resource == null ? "" : " on resource " + resource);
        } else if (resource == null) {
            line = "Maximum number of jobs "
                    + (holder.equals(LimitEntity.EVERYONE) ? "" : "for " + type + " " + holder.name() + " ")
                    + "already in "
                    + where();
        } else {
            line = resourceLimitMessage();
        }
        return new Refusal(
                resource == null ? ErrorCode.JOB_LIMIT : ErrorCode.RESOURCE_SUM_LIMIT,
                line + (family == LimitKind.THRESHOLD ? " of jobs in 'Q' state" : ""),
                describe(inUse));
    }

    private String resourceLimitMessage() {
        String whose =
                holder.equals(LimitEntity.EVERYONE) ? "overall" : holder.type().word() + " " + holder.name() + "'s";
        return "would exceed " + whose + " limit on resource " + resource + " in " + where();
    }

    private String where() {
        return queue == null ? "complex" : "queue " + queue;
    }
}
