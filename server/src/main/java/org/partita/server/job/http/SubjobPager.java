package org.partita.server.job.http;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PrimitiveIterator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.server.job.http.JobPager.Page;
import org.partita.server.job.service.JobFinder;
import org.partita.server.state.writer.ReadView;

/** Expands arrays into their subjobs for a listing, one bounded page at a time. */
final class SubjobPager {
    /**
     * One job of the listing.
     *
     * @param listed whether the job itself is shown
     * @param subjobs the indices that follow it
     */
    record Item(Job job, boolean listed, ArrayIndices subjobs) {}

    private final ReadView readView;
    private final JobFinder finder;
    private final @Nullable Supplier<Future<Page>> source;
    private final JobListFilter filter;
    private final int size;
    private final JobListCursor cursor;
    private final Deque<Item> items;
    private boolean sourceIsDone;
    private long array;
    private PrimitiveIterator.OfInt indices = ArrayIndices.NONE.iterator();

    /** Lists the items, and then each job of the source, if there is one, with all its subjobs. */
    SubjobPager(
            ReadView readView,
            JobFinder finder,
            List<Item> items,
            @Nullable Supplier<Future<Page>> source,
            JobListFilter filter,
            int size,
            JobListCursor cursor) {
        this.cursor = cursor;
        this.finder = finder;
        this.items = new ArrayDeque<>(items);
        this.source = source;
        sourceIsDone = source == null;
        this.filter = filter;
        this.readView = readView;
        this.size = size;
    }

    Future<Page> next() {
        if (!items.isEmpty() || indices.hasNext() || sourceIsDone) {
            return page();
        }
        return requireNonNull(source).get().compose(more -> {
            sourceIsDone = more.last();
            more.jobs().forEach(job -> items.add(new Item(job, true, filter.subjobsOf(readView.view(), job))));
            return page();
        });
    }

    private Future<Page> page() {
        List<Long> ids = new ArrayList<>();
        Map<Long, Job> known = new HashMap<>();
        while (ids.size() < size && (indices.hasNext() || !items.isEmpty())) {
            if (indices.hasNext()) {
                long id = JobIds.subjob(array, indices.nextInt());
                if (cursor.precedes(id)) {
                    ids.add(id);
                }
                continue;
            }
            Item item = items.pop();
            array = item.job().id();
            indices = item.subjobs().iterator();
            if (item.listed() && cursor.precedes(array)) {
                ids.add(array);
                known.put(array, item.job());
            }
        }
        boolean last = sourceIsDone && items.isEmpty() && !indices.hasNext();
        List<Long> unknown = ids.stream().filter(id -> !known.containsKey(id)).toList();
        return finder.find(unknown, 0).map(found -> {
            known.putAll(found);
            Stream<Job> jobs = ids.stream().map(known::get).filter(Objects::nonNull);
            return new Page(
                    jobs.filter(job -> filter.matches(readView.view(), job)).toList(), last);
        });
    }
}
