package org.partita.server.routing;

import java.util.List;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.job.RouteBacklog;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/** Moves jobs on from routing queues, right after the commit that lets them. */
public final class Forwarder implements Observer {

    /** With more lines than this, they are looked at once a second and not after every commit. */
    private static final int MOST_LINES_A_COMMIT = 1000;

    private final Writer writer;
    private final RouteBacklog backlog = new RouteBacklog();
    private boolean busy;
    private boolean again;

    public Forwarder(Writer writer) {
        this.writer = writer;
    }

    /** Call it once a second. */
    public void tick() {
        again = busy;
        if (busy || backlog.isEmpty()) {
            return;
        }
        busy = true;
        writer.execute(backlog).onComplete(result -> {
            busy = false;
            if (result.succeeded() && (result.result() || again)) {
                tick();
            }
        });
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : changes) {
            if (change.change() instanceof Change.OfJob ofJob) {
                follow(ofJob.id());
            } else if (!backlog.isEmpty() && bearsOnRoutes(change)) {
                backlog.reconsider();
            }
        }
        if (backlog.lineCount() <= MOST_LINES_A_COMMIT) {
            tick();
        }
    }

    @Override
    public void reloaded() {
        backlog.reconsider();
        writer.view().jobs().forEach(job -> follow(job.id()));
    }

    /** The backlog has forgotten the jobs that were moved on. */
    @Override
    public void rolledBack() {
        reloaded();
    }

    private void follow(long id) {
        ClusterState view = writer.view();
        if (view.job(id).filter(job -> view.queueOf(job).is(Queue.Type.ROUTE)).isPresent()) {
            backlog.add(id);
        } else {
            backlog.remove(id);
        }
    }

    private boolean bearsOnRoutes(Committed change) {
        Configured object = change.change() instanceof Change.Put put ? put.object() : change.objectBefore();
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
