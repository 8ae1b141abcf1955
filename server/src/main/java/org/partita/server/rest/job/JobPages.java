package org.partita.server.rest.job;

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
import org.partita.server.status.Audience;
import org.partita.server.store.History;
import org.partita.server.writer.Writer;

/** Walks live and finished jobs together in the order of their numbers, a bounded page at a time. */
final class JobPages {
    /** Some jobs, and whether others may follow. */
    record Page(List<Job> jobs, boolean last) {}

    private final Writer writer;
    private final History history;
    private final JobFilter filter;
    private final Audience audience;
    private final int size;
    private final boolean newestFirst;
    private long cursor;

    JobPages(
            Writer writer,
            History history,
            JobFilter filter,
            Audience audience,
            int size,
            long after,
            boolean newestFirst) {
        this.newestFirst = newestFirst;
        cursor = newestFirst && after < 0 ? Long.MAX_VALUE : after;
        this.writer = writer;
        this.history = history;
        this.filter = filter;
        this.audience = audience;
        this.size = size;
    }

    /** Reads the view first: a job that finishes in between is then seen twice rather than not at all. */
    Future<Page> next() {
        Server server = writer.view().server();
        List<Job> live = (newestFirst
                        ? writer.view().jobsBefore(cursor)
                        : writer.view().jobsAfter(cursor))
                .filter(job -> filter.keeps(writer.view(), job))
                .limit(size)
                .toList();
        List<String> users =
                audience.seesOnlyOwnJobs(server) ? List.of(audience.caller().user()) : filter.users();
        Future<List<Job>> finished = filter.readsHistory()
                ? history.page(
                        new History.Filter(
                                Math.max(filter.finishedSince(), History.horizon(server, writer.now())),
                                filter.queue(),
                                users,
                                filter.names(),
                                filter.search(),
                                filter.parent()),
                        cursor,
                        newestFirst,
                        size)
                : Future.succeededFuture(List.of());
        return finished.map(past -> {
            Comparator<Long> order = newestFirst ? Comparator.reverseOrder() : Comparator.naturalOrder();
            cursor = Collections.min(List.of(reach(live), reach(past)), order);
            List<Job> jobs = (past.isEmpty() ? live : merged(live, past, order))
                    .stream()
                            .filter(job -> filter.keeps(writer.view(), job) && audience.maySee(server, job))
                            .toList();
            return new Page(jobs, cursor == end());
        });
    }

    private Collection<Job> merged(List<Job> live, List<Job> past, Comparator<Long> order) {
        NavigableMap<Long, Job> merged = new TreeMap<>(order);
        Stream.concat(live.stream(), past.stream()).forEach(job -> merged.put(job.id(), job));
        return merged.headMap(cursor, true).values();
    }

    /** The number up to which a source has given all that it has. */
    private long reach(List<Job> page) {
        return page.size() < size ? end() : page.get(size - 1).id();
    }

    private long end() {
        return newestFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
}
