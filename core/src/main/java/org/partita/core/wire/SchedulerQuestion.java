package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;

/** A read-only question from the server to a scheduler. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface SchedulerQuestion {
    /**
     * Asks when and why this job would start or wait if it were queued. The job may be held, or not submitted at all.
     */
    @JsonTypeName("Why")
    record ExplainJob(Job job) implements SchedulerQuestion {}

    /** Asks the same as {@link ExplainJob} but skips the advice, which takes most of the time. */
    @JsonTypeName("When")
    record EstimateStart(Job job) implements SchedulerQuestion {}

    /**
     * Asks where a job could start now, regardless of its turn. The answer is a {@link SchedulerReply.Room} or a
     * {@link SchedulerReply.NoRoom}.
     */
    @JsonTypeName("Room")
    record FindRoom(Job job) implements SchedulerQuestion {}

    /** Asks for the statistics of the scheduler's passes. */
    @JsonTypeName("Passes")
    record GetPassStatistics() implements SchedulerQuestion {}

    /**
     * Asks where and when a reservation would fit in a partition. The answer is a {@link SchedulerReply.Offer} or a
     * {@link SchedulerReply.NoRoom}.
     */
    @JsonTypeName("Reserve")
    record Reserve(Reservation wanted, String partition, Purpose purpose) implements SchedulerQuestion {}

    /** Why a reservation needs nodes. */
    enum Purpose {
        /** The reservation has no nodes yet. */
        NEW,
        /** The reservation has lost some nodes, and keeps the rest. */
        REPAIR,
        /** The reservation's next occurrence has new times. */
        MOVE
    }
}
