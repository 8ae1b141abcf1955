package org.partita.server.link;

import io.vertx.core.Future;
import java.util.List;
import org.partita.core.link.LinkPeer;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;

/** The connection of one scheduler. */
public final class SchedSession {
    public final String name;
    public final LinkPeer<FromSched, ToSched> peer;
    final long heapBytes;
    SchedulerFeed feed;
    PublishedPlan plan = PublishedPlan.NONE;
    boolean isServing;
    Future<?> snapshotSent = Future.succeededFuture();

    /** While this is set the scheduler gets no deltas, because a new snapshot will follow the one being sent. */
    boolean isStale;

    List<Long> passMicros = List.of();

    SchedSession(FromSched.Hello hello, LinkPeer<FromSched, ToSched> peer, SchedulerFeed feed) {
        name = hello.sched();
        heapBytes = hello.heapBytes();
        this.peer = peer;
        this.feed = feed;
    }

    public PublishedPlan plan() {
        return plan;
    }
}
