package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a listing has beside its items. */
public interface ListFrame {
    /** Of configured objects or of reservations. */
    record Whole(String server) implements ListFrame {}

    /** Of jobs, with a problem for each id that could not be shown. */
    record OfJobs(String server, @Nullable String serverComment, List<Problem> errors) implements ListFrame {}
}
