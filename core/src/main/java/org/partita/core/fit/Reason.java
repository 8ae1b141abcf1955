package org.partita.core.fit;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.TypeTags;
import org.partita.core.limit.LimitEntity;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;
import org.partita.core.value.DecimalValue;
import org.partita.core.value.Value;

@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@ApiSchema(name = "Reason", description = "Why a job does not start, with the numbers behind it.")
public sealed interface Reason {
    String text();

    /** The job's comment. */
    default String comment() {
        return "Not Running: " + text();
    }

    /** The label under which this reason is counted: its type, without its details. */
    default String kind() {
        return TypeTags.of(getClass());
    }

    @ApiSchema(name = "ReasonLevel", description = "Where a resource is counted.")
    enum Level {
        NODE,
        QUEUE,
        SERVER
    }

    @ApiSchema(name = "ReasonNever", description = "The job would not fit even on an empty cluster.")
    @JsonTypeName("Never")
    record Never(Reason cause) implements Reason {
        @Override
        public String text() {
            return cause.text();
        }

        @Override
        public String comment() {
            return "Can Never Run: " + text();
        }
    }

    @ApiSchema(name = "ReasonInsufficient", description = "Too little of a resource is free.")
    @JsonTypeName("Insufficient")
    record Insufficient(Level level, String resource, Value requested, Value available, Value total) implements Reason {
        @Override
        public String text() {
            return insufficientText(level, resource) + " (R: " + requested.text() + " A: " + available.text() + " T: "
                    + total.text() + ")";
        }
    }

    @ApiSchema(name = "ReasonMismatch", description = "The value of a resource is not the one that the job requests.")
    @JsonTypeName("Mismatch")
    record Mismatch(Level level, String resource, String requested, String offered) implements Reason {
        @Override
        public String text() {
            return insufficientText(level, resource) + " (" + requested + " != " + offered + ")";
        }
    }

    /**
     * A server_dyn_res program reports too little of a resource.
     *
     * @param fault why the resource counts as 0, if the program gave no value
     */
    @ApiSchema(name = "ReasonReported", description = "A program of server_dyn_res reports too little.")
    @JsonTypeName("Reported")
    record DynamicResourceShort(Reason lack, @Nullable String fault) implements Reason {
        @Override
        public String text() {
            return lack.text() + (fault == null ? "" : "; " + fault);
        }
    }

    @ApiSchema(name = "ReasonBecause", description = "A reason that has no numbers.")
    @JsonTypeName("Because")
    record Coded(ReasonCode obstacle) implements Reason {
        @Override
        public String text() {
            return obstacle.text();
        }

        @Override
        public String kind() {
            return obstacle.name();
        }
    }

    @ApiSchema(name = "ReasonDelaysTopJob", description = "The job fits now, but would delay a top job.")
    @JsonTypeName("DelaysTopJob")
    record DelaysTopJob(long topJob) implements Reason {
        @Override
        public String text() {
            return "Job would conflict with reservation or top job";
        }
    }

    @ApiSchema(
            name = "ReasonDelaysReservation",
            description = "The job fits now, but would run into the reservation that has this number.")
    @JsonTypeName("DelaysReservation")
    record DelaysReservation(long reservation) implements Reason {
        @Override
        public String text() {
            return ReasonCode.RESERVED.text();
        }
    }

    @ApiSchema(name = "ReasonUnwilling", description = "A scheduler's rules keep it from taking a reservation.")
    @JsonTypeName("Unwilling")
    record SchedulerDeclined(String rule) implements Reason {
        @Override
        public String text() {
            return rule;
        }
    }

    @ApiSchema(name = "ReasonNotAdmitted", description = "No queue of a partition would admit a reservation as a job.")
    @JsonTypeName("NotAdmitted")
    record NotAdmitted(String why) implements Reason {
        @Override
        public String text() {
            return "no queue would admit it as a job: " + why;
        }
    }

    @ApiSchema(name = "ReasonNodeTaken", description = "A reservation cannot have a node for all of its time.")
    @JsonTypeName("NodeTaken")
    record NodeTaken(String node) implements Reason {
        @Override
        public String text() {
            return "Node " + node + " is not free for that time";
        }
    }

    @ApiSchema(name = "ReasonOverLimit", description = "The job would exceed a run limit.")
    @JsonTypeName("OverLimit")
    record OverLimit(Quota quota, long inUse) implements Reason {
        @Override
        public String text() {
            return quota.runLimitMessage();
        }
    }

    /**
     * A budget cannot pay for the job.
     *
     * @param endless whether the job has no walltime
     */
    @ApiSchema(name = "ReasonOverBudget", description = "A budget cannot pay for the job.")
    @JsonTypeName("OverBudget")
    record OverBudget(String budget, LimitEntity holder, double cost, double left, double allowance, boolean endless)
            implements Reason {
        @Override
        public String text() {
            return "Budget " + budget + " of " + holder.type().word() + " " + holder.name() + " has " + amount(left)
                    + " left of " + amount(allowance)
                    + (cost == 0
                            ? ""
                            : endless && cost > allowance
                                    ? ", and a job needs a walltime to be paid for"
                                    : ", and the job would hold " + amount(cost));
        }

        private static String amount(double value) {
            return BigDecimal.valueOf(value)
                    .setScale(3, RoundingMode.HALF_UP)
                    .stripTrailingZeros()
                    .toPlainString();
        }
    }

    /**
     * A budget cannot pay for a reservation.
     *
     * @param period the first day of the budget period that has too little left
     */
    @ApiSchema(name = "ReasonReservationOverBudget", description = "A budget cannot pay for a reservation.")
    @JsonTypeName("ReservationOverBudget")
    record ReservationOverBudget(OverBudget balance, String period, double cost) implements Reason {
        @Override
        public String text() {
            return balance.text() + " for the period from " + period + ", and the reservation would hold "
                    + OverBudget.amount(cost);
        }
    }

    @ApiSchema(
            name = "ReasonUnreadableRule",
            description = "The stored record of an object that holds a rule, such as a hook, cannot be read.")
    @JsonTypeName("UnreadableRule")
    record UnreadableRule(String subject) implements Reason {
        @Override
        public String text() {
            return "The stored record of " + subject + " cannot be read, and a manager has to mend or delete it";
        }
    }

    @ApiSchema(name = "ReasonBelowThreshold", description = "The job's job_sort_formula value is too low.")
    @JsonTypeName("BelowThreshold")
    record BelowThreshold(double threshold) implements Reason {
        @Override
        public String text() {
            return "Job's job_sort_formula value is not above the threshold "
                    + DecimalValue.of(BigDecimal.valueOf(threshold)).text();
        }
    }

    @ApiSchema(name = "ReasonNoScheduler", description = "No scheduler serves the job's partition.")
    @JsonTypeName("NoScheduler")
    record NoScheduler(String partition) implements Reason {
        @Override
        public String text() {
            return "Partition " + partition + " has no scheduler";
        }
    }

    @ApiSchema(
            name = "ReasonSchedulerOnDemand",
            description = "The job's partition gets its scheduler on demand, and has not needed one until now.")
    @JsonTypeName("SchedulerOnDemand")
    record SchedulerOnDemand(String partition) implements Reason {
        @Override
        public String text() {
            return "Partition " + partition + " gets its scheduler on demand, which takes a few seconds";
        }
    }

    @ApiSchema(name = "ReasonNoNodes", description = "The job's partition has no nodes.")
    @JsonTypeName("NoNodes")
    record NoNodes(String partition) implements Reason {
        @Override
        public String text() {
            return "Partition " + partition + " has no nodes";
        }
    }

    @ApiSchema(name = "ReasonSchedulingOff", description = "An admin has paused the job's scheduler.")
    @JsonTypeName("SchedulingOff")
    record SchedulingOff(String sched) implements Reason {
        @Override
        public String text() {
            return "Scheduling is turned off for scheduler " + sched;
        }
    }

    @ApiSchema(name = "ReasonSchedulerDown", description = "The process of the job's scheduler is not connected.")
    @JsonTypeName("SchedulerDown")
    record SchedulerDown(String sched) implements Reason {
        @Override
        public String text() {
            return "Scheduler " + sched + " is not running";
        }
    }

    @ApiSchema(name = "ReasonUnrouted", description = "The job has yet to leave a routing queue.")
    @JsonTypeName("Unrouted")
    record Unrouted(String queue, String why) implements Reason {
        @Override
        public String text() {
            return "Waiting in routing queue " + queue + ": " + why;
        }
    }

    @ApiSchema(name = "ReasonOnHold", description = "The job is held.")
    @JsonTypeName("OnHold")
    record OnHold(Holds holds) implements Reason {
        @Override
        public String text() {
            return "Job is held (Hold_Types = " + holds.text() + ")";
        }
    }

    @ApiSchema(
            name = "ReasonDepends",
            description = "The job waits for other jobs, which are given as its depend attribute shows them.")
    @JsonTypeName("Depends")
    record UnmetDependencies(String on) implements Reason {
        @Override
        public String text() {
            return "Job waits for its dependencies (" + on + ")";
        }
    }

    @ApiSchema(name = "ReasonArrayFull", description = "The job's array has as many subjobs on nodes as it may.")
    @JsonTypeName("ArrayFull")
    record ArrayFull(long most) implements Reason {
        @Override
        public String text() {
            return "Number of concurrent running subjobs limit reached (max_run_subjobs = " + most + ")";
        }
    }

    @ApiSchema(
            name = "ReasonFailedToStart",
            description =
                    "The job needs one of the nodes on which it could not start, and waits before it tries them again.")
    @JsonTypeName("FailedToStart")
    record FailedToStart(List<String> nodes) implements Reason {
        @Override
        public String text() {
            return "Job failed to start on " + String.join(", ", nodes) + " and waits to try there again";
        }
    }

    @ApiSchema(name = "ReasonNodeUnusable", description = "A proposal named a node that cannot take the job.")
    @JsonTypeName("NodeUnusable")
    record NodeUnusable(String node) implements Reason {
        @Override
        public String text() {
            return "Node " + node + " is not available to this job";
        }
    }

    /** The reason for a job in state H: its holds, or else its unmet dependencies. */
    static Reason forHeldJob(ClusterState state, Job job) {
        return job.holds().isEmpty()
                ? new UnmetDependencies(state.dependents().unmet(job).text(state::fullIdOf))
                : new OnHold(job.holds());
    }

    private static String insufficientText(Level level, String resource) {
        String where = level == Level.NODE ? "" : level.name().toLowerCase(Locale.ROOT) + " ";
        return "Insufficient amount of " + where + "resource: " + resource;
    }
}
