package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;

/** What the server may ask a scheduler. Asking changes nothing. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Question {
    /** How this job would fare if it were queued. It may be held, or not submitted at all. */
    @JsonTypeName("Why")
    record Why(Job job) implements Question {}

    /** The same without advice, which takes most of the time. */
    @JsonTypeName("When")
    record When(Job job) implements Question {}

    /** Where a job could start now, out of turn. The answer is a {@link Reply.Room} or a {@link Reply.NoRoom}. */
    @JsonTypeName("Room")
    record Room(Job job) implements Question {}

    /** How its passes have gone. */
    @JsonTypeName("Passes")
    record Passes() implements Question {}

    /** Where and when a partition could hold a reservation. The answer is a {@link Reply.Offer} or a {@link Reply.NoRoom}. */
    @JsonTypeName("Reserve")
    record Reserve(Reservation wanted, String partition, Purpose purpose) implements Question {}

    /** Why a reservation needs nodes. */
    enum Purpose {
        /** It has none yet. */
        NEW,
        /** It has lost some, and keeps the rest. */
        REPAIR,
        /** Its next occurrence has new times. */
        MOVE
    }
}
