package org.partita.server.job.http;

import io.vertx.core.Future;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.server.http.JobViewer;
import org.partita.server.job.store.JobHistory;
import org.partita.server.state.writer.ReadView;

/** Iterates over live and finished jobs together in order of their numbers, one bounded page at a time. */
public final class JobPager {
    /** A page of jobs, and whether it is the last. */
    public record Page(List<Job> jobs, boolean last) {}

    private final ReadView readView;
    private final JobHistory history;
    private final JobListFilter filter;
    private final JobViewer viewer;
    private final int size;
    private final boolean newestFirst;
    private long cursor;

    JobPager(
            ReadView readView,
            JobHistory history,
            JobListFilter filter,
            JobViewer viewer,
            int size,
            long after,
            boolean newestFirst) {
        this.newestFirst = newestFirst;
        cursor = newestFirst && after < 0 ? Long.MAX_VALUE : after;
        this.readView = readView;
        this.history = history;
        this.filter = filter;
        this.viewer = viewer;
        this.size = size;
    }

    /** Reads the view before history, so that a job that finishes in between is seen twice and not missed. */
    Future<Page> next() {
        ClusterState view = readView.view();
        Server server = view.server();
        List<Job> live = (newestFirst ? view.jobsBefore(cursor) : view.jobsAfter(cursor))
                .filter(job -> filter.matches(view, job))
                .limit(size)
                .toList();
        Future<List<Job>> finished = filter.readsHistory() ? finished(server) : Future.succeededFuture(List.of());
        return finished.map(past -> {
            Comparator<Long> order = newestFirst ? Comparator.reverseOrder() : Comparator.naturalOrder();
            cursor = Collections.min(List.of(completeUpTo(live), completeUpTo(past)), order);
            List<Job> jobs = (past.isEmpty() ? live : merged(live, past, order))
                    .stream()
                            .filter(job -> filter.matches(readView.view(), job) && viewer.maySee(server, job))
                            .toList();
            return new Page(jobs, cursor == end());
        });
    }

    private Future<List<Job>> finished(Server server) {
        long since = Math.max(filter.finishedSince(), JobHistory.cutoff(server, readView.now()));
        List<String> users =
                viewer.seesOnlyOwnJobs(server) ? List.of(viewer.caller().user()) : filter.users();
        JobHistory.Filter wanted =
                new JobHistory.Filter(since, filter.queue(), users, filter.names(), filter.search(), filter.parent());
        return history.page(wanted, cursor, newestFirst, size);
    }

    private Collection<Job> merged(List<Job> live, List<Job> past, Comparator<Long> order) {
        NavigableMap<Long, Job> merged = new TreeMap<>(order);
        Stream.concat(live.stream(), past.stream()).forEach(job -> merged.put(job.id(), job));
        return merged.headMap(cursor, true).values();
    }

    /** Returns the job number up to which this page holds all of its source's jobs. */
    private long completeUpTo(List<Job> page) {
        return page.size() < size ? end() : page.get(size - 1).id();
    }

    private long end() {
        return newestFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
}
