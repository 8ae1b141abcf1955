package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.jspecify.annotations.Nullable;
import org.partita.core.explain.Forecast;
import org.partita.core.explain.PassStatistics;
import org.partita.core.fit.Reason;
import org.partita.core.reservation.Timetable;

/** A scheduler's answer to a {@link Question}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Reply {
    /** To {@link Question.Why} and {@link Question.When}. */
    @JsonTypeName("Explained")
    record Explained(Forecast forecast) implements Reply {}

    /** To {@link Question.Passes}. */
    @JsonTypeName("Counted")
    record Counted(PassStatistics statistics) implements Reply {}

    /** The reservation's times and nodes. It binds nobody until the server has checked and committed it. */
    @JsonTypeName("Offer")
    record Offer(Timetable timetable) implements Reply {}

    /**
     * Why there is no offer.
     *
     * @param occurrence the start of the one that fails, for a standing reservation
     */
    @JsonTypeName("NoRoom")
    record NoRoom(Reason reason, @Nullable Long occurrence) implements Reply {}

    /** To {@link Question.Room}. It binds nobody either. */
    @JsonTypeName("Room")
    record Room(FromSched.Start start) implements Reply {}

    /** It cannot say, as when the job is not its own. */
    @JsonTypeName("Declined")
    record Declined(String why) implements Reply {}
}
