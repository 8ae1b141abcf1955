package org.partita.server.rest.job;

import io.vertx.core.Future;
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
    private long cursor;

    JobPages(Writer writer, History history, JobFilter filter, Audience audience, int size, long after) {
        cursor = after;
        this.writer = writer;
        this.history = history;
        this.filter = filter;
        this.audience = audience;
        this.size = size;
    }

    /** Reads the view first: a job that finishes in between is then seen twice rather than not at all. */
    Future<Page> next() {
        Server server = writer.view().server();
        List<Job> live = writer.view()
                .jobsAfter(cursor)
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
                                filter.names()),
                        cursor,
                        size)
                : Future.succeededFuture(List.of());
        return finished.map(past -> {
            cursor = Math.min(reach(live), reach(past));
            NavigableMap<Long, Job> merged = new TreeMap<>();
            Stream.concat(live.stream(), past.stream()).forEach(job -> merged.put(job.id(), job));
            List<Job> jobs = merged.headMap(cursor, true).values().stream()
                    .filter(job -> filter.keeps(writer.view(), job) && audience.maySee(server, job))
                    .toList();
            return new Page(jobs, cursor == Long.MAX_VALUE);
        });
    }

    /** The number up to which a source has given all that it has. */
    private long reach(List<Job> page) {
        return page.size() < size ? Long.MAX_VALUE : page.get(size - 1).id();
    }
}
