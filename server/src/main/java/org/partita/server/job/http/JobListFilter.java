package org.partita.server.job.http;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;
import org.partita.server.config.command.ConfigLookup;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.store.JobSearch;

/**
 * Selects the jobs of a listing.
 *
 * @param users empty for all users
 * @param states state letters, or empty for all
 * @param history whether finished jobs are included
 * @param names empty for any name; like finishedSince, it narrows the history query to jobs that might meet the
 *     criteria
 */
record JobListFilter(
        @Nullable String queue,
        List<String> users,
        String states,
        boolean history,
        Predicate<Job> criteria,
        List<String> names,
        long finishedSince,
        @Nullable JobSearch search,
        @Nullable Long parent) {
    private static final RestParameter<String> QUEUE =
            RestParameter.of("queue", AttributeType.TEXT, "The jobs of this queue");
    private static final RestParameter<List<String>> USER =
            RestParameter.of("user", AttributeType.LIST, "These users' jobs");
    private static final RestParameter<List<String>> STATE =
            RestParameter.of("state", AttributeType.LIST, "Jobs in one of these states, such as QH");
    private static final RestParameter<Boolean> HISTORY =
            RestParameter.of("history", AttributeType.BOOLEAN, "Finished jobs too");
    private static final RestParameter<String> SEARCH = RestParameter.of(
            "search",
            AttributeType.TEXT,
            "The job with this id, and those with this text in their name, user or queue, in any case");
    private static final RestParameter<String> PARENT =
            RestParameter.of("parent", AttributeType.TEXT, "The children of this job");
    static final List<RestParameter<?>> PARAMETERS = List.of(QUEUE, USER, STATE, HISTORY, SEARCH, PARENT);

    static JobListFilter of(RestExchange exchange, ClusterState view) {
        Optional<String> queue = exchange.find(QUEUE);
        boolean history = exchange.flag(HISTORY)
                || JobListCriteria.FINISHED_ONLY.stream()
                        .anyMatch(each -> exchange.find(each).isPresent());
        queue.ifPresent(name -> ConfigLookup.require(view, ObjectKind.QUEUE, name));
        String states = String.join("", exchange.all(STATE));
        if (!states.matches("[BEFHMQRSTUWX]*")) {
            throw ErrorCode.BAD_VALUE.because("state takes PBS's state letters, such as QH");
        }
        return new JobListFilter(
                queue.orElse(null),
                exchange.all(USER),
                states,
                history,
                JobListCriteria.of(exchange),
                exchange.all(JobListCriteria.NAME),
                exchange.find(JobListCriteria.FINISHED_SINCE).orElse(0L),
                exchange.find(SEARCH).map(JobSearch::of).orElse(null),
                exchange.find(PARENT).map(JobFinder::parseId).orElse(null));
    }

    boolean matches(ClusterState view, Job job) {
        return (queue == null || queue.equals(job.queue()))
                && (users.isEmpty() || users.contains(job.spec().owner().user()))
                && hasState(view.stateLetterOf(job))
                && (search == null || search.matches(job))
                && (parent == null || (job.lineage() != null && job.lineage().parent() == parent))
                && criteria.test(job);
    }

    /** Returns the indices of the job's subjobs that might match. */
    ArrayIndices subjobsOf(ClusterState view, Job job) {
        if (job.array() == null) {
            return ArrayIndices.NONE;
        }
        return states.matches("[RSE]+")
                ? ArrayIndices.of(
                        view.childIndex().childrenOf(job.id()).stream().mapToInt(JobIds::indexOf))
                : job.array().submitted();
    }

    /** Returns a looser filter for finding arrays, because a subjob may match where its array does not. */
    JobListFilter forArrays() {
        return new JobListFilter(queue, users, "", readsHistory(), job -> true, names, finishedSince, search, parent);
    }

    boolean readsHistory() {
        return history && hasState('F');
    }

    private boolean hasState(char letter) {
        return states.isEmpty() || states.indexOf(letter) >= 0;
    }
}
