package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/** The fields that a listing has in addition to its items. */
public interface ListingMetadata {
    /** Returns the revision from which the event stream has every change that the listing lacks. */
    long revision();

    @ApiSchema(
            name = "ListFrameWhole",
            description = "The fields that a listing of configured objects or of reservations has beside its items.")
    record OfObjects(String server, long revision) implements ListingMetadata {}

    /**
     * The metadata of a listing of jobs.
     *
     * @param errors a problem for each id that could not be shown
     * @param nextCursor present if the limit cut the listing short
     */
    @ApiSchema(name = "ListFrameOfJobs", description = "The fields that a listing of jobs has beside the jobs.")
    record OfJobs(
            String server,
            @Nullable String serverComment,
            long revision,
            List<ProblemDetails> errors,
            @Nullable String nextCursor)
            implements ListingMetadata {}
}
