package org.partita.core.fit;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.limit.Holder;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Real;
import org.partita.core.value.Value;

/** Why a job does not start, with the numbers behind it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Reason {
    String text();

    /** The job's comment. */
    default String comment() {
        return "Not Running: " + text();
    }

    /** What it is counted as: its type, without its numbers. */
    default String kind() {
        return getClass().getSimpleName();
    }

    /** Where a resource is counted. */
    enum Level {
        NODE,
        QUEUE,
        SERVER
    }

    /** It would not fit even on an empty cluster. */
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

    /** Too little of a resource is free. */
    record Insufficient(Level level, String resource, Value requested, Value available, Value total) implements Reason {
        @Override
        public String text() {
            return lacks(level, resource) + " (R: " + requested.text() + " A: " + available.text() + " T: "
                    + total.text() + ")";
        }
    }

    /** What is offered is not what was asked for. */
    record Mismatch(Level level, String resource, String requested, String offered) implements Reason {
        @Override
        public String text() {
            return lacks(level, resource) + " (" + requested + " != " + offered + ")";
        }
    }

    /**
     * A program of server_dyn_res reports too little.
     *
     * @param fault why its resource counts as 0, if the program gave no value
     */
    record Reported(Reason lack, @Nullable String fault) implements Reason {
        @Override
        public String text() {
            return lack.text() + (fault == null ? "" : "; " + fault);
        }
    }

    /** A reason that has no numbers. */
    record Because(Obstacle obstacle) implements Reason {
        @Override
        public String text() {
            return obstacle.text();
        }

        @Override
        public String kind() {
            return obstacle.name();
        }
    }

    /** It fits now, but would delay a top job. */
    record DelaysTopJob(long topJob) implements Reason {
        @Override
        public String text() {
            return "Job would conflict with reservation or top job";
        }
    }

    /** It fits now, but would run into the reservation that has this number. */
    record DelaysReservation(long reservation) implements Reason {
        @Override
        public String text() {
            return Obstacle.RESERVED.text();
        }
    }

    /** A scheduler's rules keep it from taking a reservation. */
    record Unwilling(String rule) implements Reason {
        @Override
        public String text() {
            return rule;
        }
    }

    /** No queue of a partition would admit a reservation as a job. */
    record NotAdmitted(String why) implements Reason {
        @Override
        public String text() {
            return "no queue would admit it as a job: " + why;
        }
    }

    /** A reservation cannot have a node for all of its time. */
    record NodeTaken(String node) implements Reason {
        @Override
        public String text() {
            return "Node " + node + " is not free for that time";
        }
    }

    /** A run limit has no room for it. */
    record OverLimit(Quota quota, long inUse) implements Reason {
        @Override
        public String text() {
            return quota.whenRunning();
        }
    }

    /**
     * A budget cannot pay for it.
     *
     * @param endless whether it has no walltime
     */
    record OverBudget(String budget, Holder holder, double cost, double left, double allowance, boolean endless)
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
     * @param period the day on which the period begins that lacks it
     */
    record ReservationOverBudget(OverBudget balance, String period, double cost) implements Reason {
        @Override
        public String text() {
            return balance.text() + " for the period from " + period + ", and the reservation would hold "
                    + OverBudget.amount(cost);
        }
    }

    /** The rule of this object, as in "hook fees", was lost with its record. */
    record UnreadableRule(String subject) implements Reason {
        @Override
        public String text() {
            return "The stored record of " + subject + " cannot be read, and a manager has to mend or delete it";
        }
    }

    /** Its job_sort_formula value is too low. */
    record BelowThreshold(double threshold) implements Reason {
        @Override
        public String text() {
            return "Job's job_sort_formula value is not above the threshold "
                    + Real.of(BigDecimal.valueOf(threshold)).text();
        }
    }

    /** Nobody serves its partition. */
    record NoScheduler(String partition) implements Reason {
        @Override
        public String text() {
            return "Partition " + partition + " has no scheduler";
        }
    }

    /** Its partition has had no need of a scheduler until now. */
    record SchedulerOnDemand(String partition) implements Reason {
        @Override
        public String text() {
            return "Partition " + partition + " gets its scheduler on demand, which takes a few seconds";
        }
    }

    /** Its partition has nowhere to run it. */
    record NoNodes(String partition) implements Reason {
        @Override
        public String text() {
            return "Partition " + partition + " has no nodes";
        }
    }

    /** An admin has paused its scheduler. */
    record SchedulingOff(String sched) implements Reason {
        @Override
        public String text() {
            return "Scheduling is turned off for scheduler " + sched;
        }
    }

    /** Its scheduler's process is not connected. */
    record SchedulerDown(String sched) implements Reason {
        @Override
        public String text() {
            return "Scheduler " + sched + " is not running";
        }
    }

    /** It has yet to leave a routing queue. */
    record Unrouted(String queue, String why) implements Reason {
        @Override
        public String text() {
            return "Waiting in routing queue " + queue + ": " + why;
        }
    }

    /** Someone has held it. */
    record OnHold(Holds holds) implements Reason {
        @Override
        public String text() {
            return "Job is held (Hold_Types = " + holds.text() + ")";
        }
    }

    /** It waits for other jobs. The text is as its depend shows them. */
    record Depends(String on) implements Reason {
        @Override
        public String text() {
            return "Job waits for its dependencies (" + on + ")";
        }
    }

    /** Its array has as many subjobs on nodes as it may. */
    record ArrayFull(long most) implements Reason {
        @Override
        public String text() {
            return "Number of concurrent running subjobs limit reached (max_run_subjobs = " + most + ")";
        }
    }

    /** It needs one of the nodes on which it could not start, and is backing off from them. */
    record FailedToStart(List<String> nodes) implements Reason {
        @Override
        public String text() {
            return "Job failed to start on " + String.join(", ", nodes) + " and waits to try there again";
        }
    }

    /** A proposal named a node that cannot take the job. */
    record NodeUnusable(String node) implements Reason {
        @Override
        public String text() {
            return "Node " + node + " is not available to this job";
        }
    }

    /** For a job in state H. */
    static Reason held(ClusterState state, Job job) {
        return job.holds().isEmpty()
                ? new Depends(state.dependents().unmet(job).text(state::idOf))
                : new OnHold(job.holds());
    }

    private static String lacks(Level level, String resource) {
        String where = level == Level.NODE ? "" : level.name().toLowerCase(Locale.ROOT) + " ";
        return "Insufficient amount of " + where + "resource: " + resource;
    }
}
