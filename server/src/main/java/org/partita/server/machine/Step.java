package org.partita.server.machine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.Outcome;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.HeapQuota;
import org.partita.server.accounting.Postings;

/** What a command sees and does. Each change is applied at once, so that the rest of the command sees it. */
public final class Step {
    private final ClusterState state;
    private final Site site;
    private final long now;
    private final List<Entry> entries = new ArrayList<>();
    /** A step may start a thousand subjobs, and only their array's last record need be stored and sent. */
    private final Map<Long, Entry> advances = new LinkedHashMap<>();

    private long nextJobId;

    public Step(ClusterState state, Site site, long now, long nextJobId) {
        this.state = state;
        this.site = site;
        this.now = now;
        this.nextJobId = nextJobId;
    }

    public ClusterState state() {
        return state;
    }

    public Site site() {
        return site;
    }

    /** Ask it before any change by which a user adds to the state. */
    public HeapQuota heap() {
        return new HeapQuota(state, site.heapBytes());
    }

    /** Seconds since 1970. */
    public long now() {
        return now;
    }

    public long nextJobId() {
        return nextJobId;
    }

    public List<Entry> entries() {
        return advances.isEmpty()
                ? Collections.unmodifiableList(entries)
                : Stream.concat(entries.stream(), advances.values().stream()).toList();
    }

    public Role role(Caller caller) {
        return site.role(state.server(), caller);
    }

    /** Jobs and reservations take their numbers from one sequence. */
    public void useNumber(long number) {
        nextJobId = number + 1;
    }

    /** Adds a job that has {@link #nextJobId}. */
    public void add(Job job, Payload payload, String actor) {
        useNumber(job.id());
        record(entry(new Change.PutJob(job), Action.SUBMITTED, actor, payload, null));
    }

    public void put(Job job, Action action, String actor) {
        change(new Change.PutJob(job), action, actor);
    }

    public void put(Configured object, Action action, String actor) {
        change(new Change.Put(object), action, actor);
    }

    /** Creates or replaces a queue that the server works out, unless it is so already. */
    public void putIfChanged(Queue queue, String actor) {
        Optional<Queue> before = state.queue(queue.name());
        if (!before.equals(Optional.of(queue))) {
            put(queue, before.isEmpty() ? Action.CREATED : Action.CHANGED, actor);
        }
    }

    public void change(Change change, Action action, String actor) {
        record(entry(change, action, actor, null, null));
    }

    /** Puts a job that waits again, since a run of it ended like this. */
    public void requeue(Job job, Outcome givenUp, String actor) {
        record(entry(new Change.PutJob(job), Action.REQUEUED, actor, null, givenUp));
    }

    private Entry entry(
            Change change, Action action, String actor, @Nullable Payload payload, @Nullable Outcome givenUp) {
        Entry entry = new Entry(
                change instanceof Change.PutJob put
                        ? new Change.PutJob(state.accruals().carriedOver(put.job(), now))
                        : change,
                action,
                actor,
                now,
                payload,
                Postings.of(state, change, givenUp, actor, now),
                Amendment.of(state, change, action),
                List.of());
        return entry.withMails(Notifier.mailsFor(state, entry));
    }

    private void record(Entry entry) {
        if (entry.change() instanceof Change.OfJob change
                && entry.action() == Action.ADVANCED
                && entry.postings().lines().isEmpty()
                && entry.mails().isEmpty()) {
            advances.put(change.id(), entry);
        } else {
            if (entry.change() instanceof Change.OfJob change) {
                advances.remove(change.id());
            }
            entries.add(entry);
        }
        state.apply(entry.change());
    }
}
