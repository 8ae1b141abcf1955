package org.partita.core.state;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.json.PinnedFormat;
import org.partita.core.reservation.Reservation;

/** One change to the cluster's state: an immutable record that is put or removed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/change")
public sealed interface Change {
    /** Whether it puts or removes a configured object of this kind. */
    default boolean isOf(ObjectKind kind) {
        return this instanceof PutObject put
                ? put.object().kind() == kind
                : this instanceof RemoveObject remove && remove.kind() == kind;
    }

    /** A change to one job. */
    sealed interface OfJob extends Change {
        long id();
    }

    /** Adds or replaces a job. A finished one leaves the live state. */
    @JsonTypeName("PutJob")
    record PutJob(Job job) implements OfJob {
        @Override
        public long id() {
            return job.id();
        }
    }

    /** Takes a job out of a scheduler's view, or out of history. */
    @JsonTypeName("RemoveJob")
    record RemoveJob(long id) implements OfJob {}

    /** Adds or replaces a configured object. */
    @JsonTypeName("Put")
    record PutObject(ConfigObject object) implements Change {}

    /** Removes a configured object. */
    @JsonTypeName("Remove")
    record RemoveObject(ObjectKind kind, String name) implements Change {}

    /** A change to one reservation. */
    sealed interface OfReservation extends Change {
        long number();
    }

    /** Adds or replaces a reservation. */
    @JsonTypeName("PutReservation")
    record PutReservation(Reservation reservation) implements OfReservation {
        @Override
        public long number() {
            return reservation.number();
        }
    }

    /** Removes a reservation, once its queue is empty. */
    @JsonTypeName("RemoveReservation")
    record RemoveReservation(long number) implements OfReservation {}

    /** A change to the recorded usage. */
    sealed interface OfUsage extends Change {}

    /** Sets an entity's fairshare usage. */
    @JsonTypeName("PutAccount")
    record PutAccount(FairshareAccount account) implements OfUsage {}

    /** Erases an entity's fairshare usage. */
    @JsonTypeName("RemoveAccount")
    record RemoveAccount(String sched, String entity) implements OfUsage {}

    /** Sets what an entity has been charged under a budget. An amount of 0 erases the record. */
    @JsonTypeName("PutSpending")
    record PutSpending(BudgetSpending spending) implements OfUsage {}

    /** A change that is only stored for reports, and does not affect the live state. */
    sealed interface OfReportData extends OfUsage {}

    /** Adds CPU time that was kept idle for a top job or a reservation. */
    @JsonTypeName("AddHeldTime")
    record AddClaimedIdleTime(ClaimedIdleTime time) implements OfReportData {}

    /** Records that a server has run from one time until at least another. */
    @JsonTypeName("PutTerm")
    record PutServerUptime(long since, long until) implements OfReportData {}

    /** Adds time that was reserved or, with a sign of -1, subtracts it again. */
    @JsonTypeName("AddReservedTime")
    record AddReservedTime(ReservedTime time, int sign) implements OfReportData {}

    /** A change to the blocked-time clock of one class of jobs. */
    sealed interface OfBlockedClock extends OfUsage {
        JobClass jobs();
    }

    /** Starts or stops a clock. */
    @JsonTypeName("PutBlockedClock")
    record PutBlockedClock(BlockedClock clock) implements OfBlockedClock {
        @Override
        public JobClass jobs() {
            return clock.jobs();
        }
    }

    /** Removes the clock of a class that has no jobs left. */
    @JsonTypeName("RemoveBlockedClock")
    record RemoveBlockedClock(JobClass jobs) implements OfBlockedClock {}

    /** Replaces a user's recent runs. */
    @JsonTypeName("PutRecentRuns")
    record PutRecentRuns(RecentRuns runs) implements OfUsage {}
}
