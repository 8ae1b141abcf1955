package org.partita.core.state;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.json.PinnedFormat;
import org.partita.core.reservation.Reservation;

/** One immutable record put or removed. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@PinnedFormat("link/change")
public sealed interface Change {
    /** Whether it puts or removes a configured object of this kind. */
    default boolean isOf(Kind kind) {
        return this instanceof Put put
                ? put.object().kind() == kind
                : this instanceof Remove remove && remove.kind() == kind;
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
    record Put(Configured object) implements Change {}

    /** Removes a configured object. */
    @JsonTypeName("Remove")
    record Remove(Kind kind, String name) implements Change {}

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

    /** Removes one, once its queue is empty. */
    @JsonTypeName("RemoveReservation")
    record RemoveReservation(long number) implements OfReservation {}

    /** A change to what is remembered of past runs. */
    sealed interface OfBooks extends Change {}

    /** Sets an entity's fairshare usage. */
    @JsonTypeName("PutAccount")
    record PutAccount(Account account) implements OfBooks {}

    /** Forgets it. */
    @JsonTypeName("RemoveAccount")
    record RemoveAccount(String sched, String entity) implements OfBooks {}

    /** Sets what a holder has been charged under a budget. An amount of 0 forgets it. */
    @JsonTypeName("PutSpending")
    record PutSpending(Spending spending) implements OfBooks {}

    /** A change that is only stored, for reports. */
    sealed interface OfMeter extends OfBooks {}

    /** Adds to the time that was held idle. */
    @JsonTypeName("AddHeldTime")
    record AddHeldTime(HeldTime time) implements OfMeter {}

    /** Says that a server has run from one time until at least another. */
    @JsonTypeName("PutTerm")
    record PutTerm(long since, long until) implements OfMeter {}

    /** Adds time that was reserved or, with a sign of -1, takes it off again. */
    @JsonTypeName("AddReservedTime")
    record AddReservedTime(ReservedTime time, int sign) implements OfMeter {}

    /** A change to the clock of one class of jobs. */
    sealed interface OfBlockedClock extends OfBooks {
        JobClass jobs();
    }

    /** Starts or stops one. */
    @JsonTypeName("PutBlockedClock")
    record PutBlockedClock(BlockedClock clock) implements OfBlockedClock {
        @Override
        public JobClass jobs() {
            return clock.jobs();
        }
    }

    /** Removes one whose class has no job left. */
    @JsonTypeName("RemoveBlockedClock")
    record RemoveBlockedClock(JobClass jobs) implements OfBlockedClock {}

    /** Replaces a user's recent runs. */
    @JsonTypeName("PutRecentRuns")
    record PutRecentRuns(RecentRuns runs) implements OfBooks {}
}
