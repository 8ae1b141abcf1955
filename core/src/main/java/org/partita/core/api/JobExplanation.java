package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.json.ApiSchema;

/**
 * Explains why a job waits, or what would happen to a job if it were submitted.
 *
 * @param id absent in a dry run
 * @param at the time of the explanation, in seconds since 1970
 * @param state the letter that qstat shows
 * @param partition absent if the job's queue has been deleted
 * @param scheduler absent if the partition has none
 * @param borrowedFrom the partitions on whose nodes the job runs as a guest
 * @param comment the job's comment
 * @param standstill what keeps the scheduler from considering the job at all, such as a hold
 * @param reservationStart the start of the reservation that the job waits for; there is no forecast until then
 * @param forecast what would happen if nothing kept the scheduler from considering the job; absent for a job that is
 *     not waiting
 * @param noForecast why a waiting job has no forecast
 */
@ApiSchema(name = "Explanation", description = "Why a job waits, or how one would fare if it were submitted.")
public record JobExplanation(
        @Nullable String id,
        long at,
        char state,
        String queue,
        @Nullable String partition,
        @Nullable String scheduler,
        List<String> borrowedFrom,
        String comment,
        @Nullable Reason standstill,
        @Nullable Long reservationStart,
        @Nullable JobForecast forecast,
        @Nullable String noForecast) {
    public JobExplanation withForecast(JobForecast other) {
        return new JobExplanation(
                id,
                at,
                state,
                queue,
                partition,
                scheduler,
                borrowedFrom,
                comment,
                standstill,
                reservationStart,
                other,
                noForecast);
    }
}
