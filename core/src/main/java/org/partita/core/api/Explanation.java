package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.Reason;
import org.partita.core.json.ApiSchema;

/**
 * Why a job waits, or how one would fare if it were submitted.
 *
 * @param id absent in a dry run
 * @param at when this was so, in seconds since 1970
 * @param state the letter that qstat shows
 * @param partition absent if its queue has been deleted
 * @param scheduler absent if its partition has none
 * @param borrowedFrom the partitions on whose nodes it runs as a guest
 * @param comment the job's comment
 * @param standstill what keeps its scheduler from trying it at all, such as a hold
 * @param reservationStart when the reservation that it waits for starts; there is no forecast until then
 * @param forecast as things would be without the standstill; absent for a job that does not wait
 * @param noForecast why a job that waits has none
 */
@ApiSchema(name = "Explanation", description = "Why a job waits, or how one would fare if it were submitted.")
public record Explanation(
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
        @Nullable Forecast forecast,
        @Nullable String noForecast) {
    public Explanation with(Forecast other) {
        return new Explanation(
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
