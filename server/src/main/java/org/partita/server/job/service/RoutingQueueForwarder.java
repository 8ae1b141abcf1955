package org.partita.server.job.service;

import java.util.List;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.job.command.RoutingQueueBacklog;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;

/** Moves jobs out of routing queues, right after the commit that makes it possible. */
public final class RoutingQueueForwarder implements WriterObserver {

    /** If the backlog has more internal queues than this, it is checked once a second instead of after every commit. */
    private static final int MAX_QUEUES_PER_COMMIT = 1000;

    private final Writer writer;
    private final RoutingQueueBacklog backlog = new RoutingQueueBacklog();
    private boolean busy;
    private boolean runAgain;

    public RoutingQueueForwarder(Writer writer) {
        this.writer = writer;
    }

    /** Call this once a second. */
    public void tick() {
        runAgain = busy;
        if (busy || backlog.isEmpty()) {
            return;
        }
        busy = true;
        writer.execute(backlog).onComplete(result -> {
            busy = false;
            if (result.succeeded() && (result.result() || runAgain)) {
                tick();
            }
        });
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange change : changes) {
            if (change.change() instanceof Change.OfJob ofJob) {
                updateBacklog(ofJob.id());
            } else if (!backlog.isEmpty() && affectsRouting(change)) {
                backlog.retryAll();
            }
        }
        if (backlog.groupCount() <= MAX_QUEUES_PER_COMMIT) {
            tick();
        }
    }

    @Override
    public void onReloaded() {
        backlog.retryAll();
        writer.view().jobs().forEach(job -> updateBacklog(job.id()));
    }

    /** Rebuilds the backlog, which has already dropped the jobs whose moves were rolled back. */
    @Override
    public void onRolledBack() {
        onReloaded();
    }

    private void updateBacklog(long id) {
        ClusterState view = writer.view();
        if (view.job(id).filter(job -> view.queueOf(job).is(Queue.Type.ROUTE)).isPresent()) {
            backlog.add(id);
        } else {
            backlog.remove(id);
        }
    }

    private boolean affectsRouting(CommittedChange change) {
        ConfigObject object =
                change.change() instanceof Change.PutObject putObject ? putObject.object() : change.objectBefore();
        return object instanceof Queue queue
                ? queue.is(Queue.Type.ROUTE)
                        || writer.view()
                                .queues()
                                .anyMatch(router -> router.destinations(
                                                writer.view().server())
                                        .contains(queue.name()))
                : object instanceof Server || object instanceof CustomResource;
    }
}
