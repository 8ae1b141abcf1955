package org.partita.server.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.HeapQuota;
import org.partita.core.state.MutableClusterState;

/**
 * One command's access to the live state. It collects the command's changes and applies each at once, so that the rest
 * of the command sees it.
 */
public final class Transaction {
    private final ClusterState state;
    private final Consumer<Change> applier;
    private final List<RecordDeriver> derivers;
    private final ServerIdentity serverIdentity;
    private final long now;
    private final List<ChangeEntry> entries = new ArrayList<>();
    /**
     * The latest update of each job that has neither an event nor derived records. A transaction may start a thousand
     * subjobs, and only their array's last record needs to be stored and sent.
     */
    private final Map<Long, ChangeEntry> coalescedUpdates = new LinkedHashMap<>();

    private long nextJobId;

    public Transaction(
            MutableClusterState state,
            List<RecordDeriver> derivers,
            ServerIdentity serverIdentity,
            long now,
            long nextJobId) {
        this(state, state::apply, derivers, serverIdentity, now, nextJobId);
    }

    /** Makes a transaction that only answers what a command would do. Recording a change in it is a bug. */
    public static Transaction dryRun(ClusterState view, ServerIdentity serverIdentity, long now) {
        Consumer<Change> forbidden = change -> {
            throw new IllegalStateException("a dry run made a change");
        };
        return new Transaction(view, forbidden, List.of(), serverIdentity, now, JobIds.DRY_RUN_ID);
    }

    private Transaction(
            ClusterState state,
            Consumer<Change> applier,
            List<RecordDeriver> derivers,
            ServerIdentity serverIdentity,
            long now,
            long nextJobId) {
        this.state = state;
        this.applier = applier;
        this.derivers = derivers;
        this.serverIdentity = serverIdentity;
        this.now = now;
        this.nextJobId = nextJobId;
    }

    public ClusterState state() {
        return state;
    }

    public ServerIdentity serverIdentity() {
        return serverIdentity;
    }

    /** Check this quota before any change by which a user adds to the state. */
    public HeapQuota heapQuota() {
        return new HeapQuota(state, serverIdentity.heapBytes());
    }

    /** The transaction's time, in seconds since 1970. */
    public long now() {
        return now;
    }

    public long nextJobId() {
        return nextJobId;
    }

    public List<ChangeEntry> entries() {
        return coalescedUpdates.isEmpty()
                ? Collections.unmodifiableList(entries)
                : Stream.concat(entries.stream(), coalescedUpdates.values().stream())
                        .toList();
    }

    public Role roleOf(AuthenticatedCaller caller) {
        return serverIdentity.roleOf(state.server(), caller);
    }

    /** Marks an id as used. Jobs and reservations take their ids from one sequence. */
    public void consumeId(long number) {
        nextJobId = number + 1;
    }

    /** Adds a new job, whose id must be {@link #nextJobId}. */
    public void addJob(Job job, JobPayload payload, Actor actor) {
        consumeId(job.id());
        append(new Change.PutJob(job), ChangeAction.SUBMITTED, actor, payload, null);
    }

    public void put(Job job, ChangeAction action, Actor actor) {
        change(new Change.PutJob(job), action, actor);
    }

    public void put(ConfigObject object, ChangeAction action, Actor actor) {
        change(new Change.PutObject(object), action, actor);
    }

    /** Creates or replaces a queue that the server derives, unless the stored queue is already equal to it. */
    public void putIfChanged(Queue queue, Actor actor) {
        Optional<Queue> before = state.queue(queue.name());
        if (!before.equals(Optional.of(queue))) {
            put(queue, before.isEmpty() ? ChangeAction.CREATED : ChangeAction.CHANGED, actor);
        }
    }

    public void change(Change change, ChangeAction action, Actor actor) {
        append(change, action, actor, null, null);
    }

    /** Stores a requeued job, and accounts for the run that ended with the given outcome. */
    public void requeue(Job job, JobOutcome runOutcome, Actor actor) {
        append(new Change.PutJob(job), ChangeAction.REQUEUED, actor, null, runOutcome);
    }

    private void append(
            Change change,
            ChangeAction action,
            Actor actor,
            @Nullable JobPayload payload,
            @Nullable JobOutcome requeuedRun) {
        JobOutcome endedRun = null;
        if (change instanceof Change.PutJob put) {
            Job job = put.job();
            change = new Change.PutJob(state.eligibleTimeClocks().withUpdatedOffset(job, now));
            if (job.activeRun().isEmpty()
                    && state.job(job.id()).flatMap(Job::activeRun).isPresent()) {
                endedRun = requeuedRun == null ? ownOutcome(job) : requeuedRun;
            }
        }
        List<Record> records = new ArrayList<>();
        ChangeEntry entry = new ChangeEntry(change, action, actor, now, payload, endedRun, records);
        derivers.forEach(deriver -> records.addAll(deriver.recordsOf(state, entry)));
        if (change instanceof Change.OfJob job && action == ChangeAction.ADVANCED && records.isEmpty()) {
            coalescedUpdates.put(job.id(), entry);
        } else {
            if (change instanceof Change.OfJob job) {
                coalescedUpdates.remove(job.id());
            }
            entries.add(entry);
        }
        applier.accept(change);
    }

    private static JobOutcome ownOutcome(Job job) {
        return job.state() instanceof JobState.AwaitingChildren awaiting
                ? awaiting.own()
                : job.outcome().orElseThrow();
    }
}
