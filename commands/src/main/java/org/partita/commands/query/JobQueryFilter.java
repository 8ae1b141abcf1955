package org.partita.commands.query;

import java.util.List;
import java.util.function.Predicate;
import org.partita.client.http.ApiRequest;
import org.partita.commands.layout.ApiObject;
import org.partita.core.job.JobAttributes;

/**
 * Selects the jobs to request from the server.
 *
 * @param states the state letters; empty for all states
 * @param history whether to include finished jobs
 * @param subjobs whether each array is followed by its subjobs
 */
public record JobQueryFilter(OwnerFilter owners, String states, boolean history, boolean subjobs) {
    /** Returns the filter for jobs that are named by id, which are shown whatever their state and owner. */
    public JobQueryFilter forExplicitIds() {
        return new JobQueryFilter(new OwnerFilter(List.of()), "", history, subjobs);
    }

    ApiRequest applyTo(ApiRequest all) {
        ApiRequest request = history ? all.withQuery("history", "true") : all;
        request = subjobs ? request.withQuery("subjobs", "true") : request;
        request = states.isEmpty() ? request : request.withQuery("state", states);
        return owners.users().isEmpty() ? request : request.withQuery("user", String.join(",", owners.users()));
    }

    /** Returns the test that the client must still apply, since the server filters by user name and not by host. */
    Predicate<ApiObject> clientSideFilter() {
        return owners.hasHostPatterns()
                ? job -> job.text(JobAttributes.OWNER).filter(owners::matches).isPresent()
                : job -> true;
    }
}
