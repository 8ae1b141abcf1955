package org.partita.core.limit;

import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.json.ApiSchema;
import org.partita.core.value.Quantity;
import org.partita.core.value.Value;

/**
 * One limit as it falls on one holder.
 *
 * @param queue absent for the server's; the default queue for its copies too
 * @param resource absent for a number of jobs
 * @param generic whether it was set for PBS_GENERIC
 */
@ApiSchema(name = "Quota", description = "One limit as it applies to one holder.")
public record Quota(
        Family family,
        @Nullable String queue,
        Holder holder,
        @Nullable String resource,
        Value most,
        boolean generic) {
    public long mostAmount() {
        return ((Quantity) most).amount();
    }

    /** How much of it a job takes. An array waits as all its subjobs, and starts them one by one. */
    public long takenBy(Job job) {
        long each = resource == null ? 1 : Math.max(0, job.request().resources().amount(resource));
        int copies = family == Family.QUEUED || family == Family.THRESHOLD ? job.copies() : 1;
        return copies > 0 && each > Long.MAX_VALUE / copies ? Long.MAX_VALUE : each * copies;
    }

    /** As qmgr shows it: max_run_res.ncpus = [u:PBS_GENERIC=4] on queue workq. */
    public String setting() {
        return (resource == null ? family.jobs().name() : family.resources().name() + "." + resource)
                + " = [" + (generic ? holder.generic() : holder).text() + "=" + most.text() + "] on "
                + (queue == null ? "the server" : "queue " + queue);
    }

    /** The limit with its numbers, for a person. */
    public String describe(long inUse) {
        return setting() + ", of which "
                + (holder.equals(Holder.EVERYONE)
                        ? "all jobs have"
                        : holder.type().word() + " " + holder.name() + " has")
                + " " + ((Quantity) most).withAmount(inUse).text();
    }

    /** PBS's words for a job that this limit keeps from running. */
    public String whenRunning() {
        String place = queue == null ? "Server" : "Queue " + queue;
        String type = holder.type().word();
        if (resource != null) {
            return generic ? place + " per-" + type + " limit reached on resource " + resource : onResource();
        }
        if (holder.equals(Holder.EVERYONE)) {
            return place + " job limit has been reached.";
        }
        return generic
                ? holder.type().name().charAt(0) + type.substring(1) + " has reached "
                        + (queue == null ? "server" : "queue " + queue) + " running job limit."
                : place + " job limit reached for " + type + " " + holder.name();
    }

    /** PBS's refusal of a job that this limit keeps out. */
    public Refusal whenSubmitted(long inUse) {
        String type = holder.type().word();
        String line;
        if (generic) {
            line = "would exceed " + (queue == null ? "complex" : "queue generic") + "'s per-" + type + " limit"
                    + (resource == null ? "" : " on resource " + resource);
        } else if (resource == null) {
            line = "Maximum number of jobs "
                    + (holder.equals(Holder.EVERYONE) ? "" : "for " + type + " " + holder.name() + " ") + "already in "
                    + where();
        } else {
            line = onResource();
        }
        return new Refusal(
                resource == null ? ErrorCode.JOB_LIMIT : ErrorCode.RESOURCE_SUM_LIMIT,
                line + (family == Family.THRESHOLD ? " of jobs in 'Q' state" : ""),
                describe(inUse));
    }

    private String onResource() {
        String whose =
                holder.equals(Holder.EVERYONE) ? "overall" : holder.type().word() + " " + holder.name() + "'s";
        return "would exceed " + whose + " limit on resource " + resource + " in " + where();
    }

    private String where() {
        return queue == null ? "complex" : "queue " + queue;
    }
}
