package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/** What a listing has beside its items. */
public interface ListFrame {
    /** The event stream from here on holds every change that the listing lacks. */
    long revision();

    @ApiSchema(
            name = "ListFrameWhole",
            description = "The fields that a listing of configured objects or of reservations has beside its items.")
    record Whole(String server, long revision) implements ListFrame {}

    /**
     * Of jobs.
     *
     * @param errors a problem for each id that could not be shown
     * @param nextCursor present if the limit cut the listing short
     */
    @ApiSchema(name = "ListFrameOfJobs", description = "The fields that a listing of jobs has beside the jobs.")
    record OfJobs(
            String server,
            @Nullable String serverComment,
            long revision,
            List<Problem> errors,
            @Nullable String nextCursor)
            implements ListFrame {}
}
