package org.partita.server.rest.job;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.config.Lookup;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.store.JobSearch;

/**
 * Which jobs a listing keeps.
 *
 * @param users empty for everyone's
 * @param states letters, or empty for all
 * @param history whether finished jobs count
 * @param names empty for any; with finishedSince, it narrows the search of history to what might pass the criteria
 */
record JobFilter(
        @Nullable String queue,
        List<String> users,
        String states,
        boolean history,
        Predicate<Job> criteria,
        List<String> names,
        long finishedSince,
        @Nullable JobSearch search,
        @Nullable Long parent) {
    private static final Parameter<String> QUEUE = Parameter.of("queue", AttributeType.TEXT, "The jobs of this queue");
    private static final Parameter<List<String>> USER = Parameter.of("user", AttributeType.LIST, "These users' jobs");
    private static final Parameter<List<String>> STATE =
            Parameter.of("state", AttributeType.LIST, "Jobs in one of these states, such as QH");
    private static final Parameter<Boolean> HISTORY =
            Parameter.of("history", AttributeType.BOOLEAN, "Finished jobs too");
    private static final Parameter<String> SEARCH = Parameter.of(
            "search",
            AttributeType.TEXT,
            "The job with this id, and those with this text in their name, user or queue, in any case");
    private static final Parameter<String> PARENT =
            Parameter.of("parent", AttributeType.TEXT, "The children of this job");
    static final List<Parameter<?>> PARAMETERS = List.of(QUEUE, USER, STATE, HISTORY, SEARCH, PARENT);

    static JobFilter of(Exchange exchange, ClusterState view) {
        Optional<String> queue = exchange.find(QUEUE);
        boolean history = exchange.flag(HISTORY)
                || JobCriteria.OF_FINISHED.stream()
                        .anyMatch(each -> exchange.find(each).isPresent());
        queue.ifPresent(name -> Lookup.require(view, Kind.QUEUE, name));
        String states = String.join("", exchange.all(STATE));
        if (!states.matches("[BEFHMQRSTUWX]*")) {
            throw ErrorCode.BAD_VALUE.because("state takes PBS's state letters, such as QH");
        }
        return new JobFilter(
                queue.orElse(null),
                exchange.all(USER),
                states,
                history,
                JobCriteria.of(exchange),
                exchange.all(JobCriteria.NAME),
                exchange.find(JobCriteria.FINISHED_SINCE).orElse(0L),
                exchange.find(SEARCH).map(JobSearch::of).orElse(null),
                exchange.find(PARENT).map(JobFinder::number).orElse(null));
    }

    boolean keeps(ClusterState view, Job job) {
        return (queue == null || queue.equals(job.queue()))
                && (users.isEmpty() || users.contains(job.spec().owner().user()))
                && hasState(view.letterOf(job))
                && (search == null || search.finds(job))
                && (parent == null || (job.lineage() != null && job.lineage().parent() == parent))
                && criteria.test(job);
    }

    /** Those of a job's subjobs that it might keep. */
    Indices subjobsOf(ClusterState view, Job job) {
        if (job.array() == null) {
            return Indices.NONE;
        }
        return states.matches("[RSE]+")
                ? Indices.of(view.kin().membersOf(job.id()).stream().mapToInt(JobIds::indexOf))
                : job.array().submitted();
    }

    /** For arrays whose subjobs may differ from them. */
    JobFilter forArrays() {
        return new JobFilter(queue, users, "", readsHistory(), job -> true, names, finishedSince, search, parent);
    }

    boolean readsHistory() {
        return history && hasState('F');
    }

    private boolean hasState(char letter) {
        return states.isEmpty() || states.indexOf(letter) >= 0;
    }
}
