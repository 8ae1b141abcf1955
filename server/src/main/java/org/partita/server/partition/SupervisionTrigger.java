package org.partita.server.partition;

import java.util.List;
import org.partita.core.cluster.Sched;
import org.partita.core.state.Change;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.WriterObserver;

/** Has the schedulers' processes checked once a second, and at once when a scheduler's settings may have changed. */
final class SupervisionTrigger implements WriterObserver {
    private final Runnable supervise;

    /** Ticks begin when the server listens. Until then it may still fail to start, and would leave schedulers behind. */
    private boolean hasTicked;

    SupervisionTrigger(Runnable supervise) {
        this.supervise = supervise;
    }

    void tick() {
        hasTicked = true;
        supervise.run();
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        if (hasTicked
                && changes.stream()
                        .anyMatch(each ->
                                each.change() instanceof Change.PutObject put && put.object() instanceof Sched)) {
            supervise.run();
        }
    }

    @Override
    public void onReloaded() {
        if (hasTicked) {
            supervise.run();
        }
    }
}
