package org.partita.core.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.jspecify.annotations.Nullable;
import org.partita.core.explain.JobForecast;
import org.partita.core.explain.PassStatistics;
import org.partita.core.fit.Reason;
import org.partita.core.reservation.ReservationTimetable;

/** A scheduler's answer to a {@link SchedulerQuestion}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface SchedulerReply {
    /** The reply to {@link SchedulerQuestion.ExplainJob} and {@link SchedulerQuestion.EstimateStart}. */
    @JsonTypeName("Explained")
    record Explained(JobForecast forecast) implements SchedulerReply {}

    /** The reply to {@link SchedulerQuestion.GetPassStatistics}. */
    @JsonTypeName("Counted")
    record Statistics(PassStatistics statistics) implements SchedulerReply {}

    /**
     * The times and nodes offered for a reservation. The offer is not binding until the server has checked and
     * committed it.
     */
    @JsonTypeName("Offer")
    record Offer(ReservationTimetable timetable) implements SchedulerReply {}

    /**
     * Says why there is no offer.
     *
     * @param occurrence for a standing reservation, the start of the occurrence that does not fit
     */
    @JsonTypeName("NoRoom")
    record NoRoom(Reason reason, @Nullable Long occurrence) implements SchedulerReply {}

    /** The reply to {@link SchedulerQuestion.FindRoom}. Like an offer, it is not binding. */
    @JsonTypeName("Room")
    record Room(FromSched.Start start) implements SchedulerReply {}

    /** The scheduler cannot answer, for example because the job is not its own. */
    @JsonTypeName("Declined")
    record Declined(String why) implements SchedulerReply {}
}
