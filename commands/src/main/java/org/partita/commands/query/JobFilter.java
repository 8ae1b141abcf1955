package org.partita.commands.query;

import java.util.List;
import java.util.function.Predicate;
import org.partita.commands.client.Request;
import org.partita.commands.layout.Status;
import org.partita.core.job.JobAttributes;

/**
 * Which jobs the server is asked for.
 *
 * @param states letters; empty for all
 * @param history whether finished jobs count
 * @param subjobs whether each array is followed by its subjobs
 */
public record JobFilter(Owners owners, String states, boolean history, boolean subjobs) {
    /** For jobs that are named, and so are shown whatever their state and owner. */
    public JobFilter forNamed() {
        return new JobFilter(new Owners(List.of()), "", history, subjobs);
    }

    Request narrow(Request all) {
        Request request = history ? all.with("history", "true") : all;
        request = subjobs ? request.with("subjobs", "true") : request;
        request = states.isEmpty() ? request : request.with("state", states);
        return owners.users().isEmpty() ? request : request.with("user", String.join(",", owners.users()));
    }

    /** What is left to check, since the server goes by user names alone. */
    Predicate<Status> remainder() {
        return owners.nameHosts()
                ? job -> job.text(JobAttributes.OWNER).filter(owners::include).isPresent()
                : job -> true;
    }
}
