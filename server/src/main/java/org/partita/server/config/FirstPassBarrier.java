package org.partita.server.config;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.state.Change;
import org.partita.core.timer.Timers;
import org.partita.core.wire.FromSched;
import org.partita.server.link.SchedLinks;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.WriterObserver;

/**
 * Guarantees a scheduler one pass after its scheduling is turned on, as PBS does: a request to turn scheduling off
 * waits for that pass. So no more jobs start once such a request has been answered.
 */
public final class FirstPassBarrier implements WriterObserver {
    /** The timeout is long enough for the server to start the scheduler's process. */
    public static final Duration TIMEOUT = Duration.ofSeconds(10);

    private record PendingPass(String tree, Promise<Void> completed, Timers.TimerHandle timeout) {}

    private final Timers timers;
    private final Map<String, PendingPass> bySched = new HashMap<>();

    public FirstPassBarrier(SchedLinks scheds, Timers timers) {
        this.timers = timers;
        scheds.on(FromSched.PassCompleted.class, (session, pass) -> release(session.name));
    }

    /**
     * Completes when these edits to an object may be applied. Turning off the default scheduler also turns off the
     * automatic schedulers, so that waits for their passes too.
     */
    public Future<?> awaitBeforeEdit(ObjectKind kind, String name, List<AttributeEdit> edits) {
        if ((kind != ObjectKind.SERVER && kind != ObjectKind.SCHED)
                || edits.stream().noneMatch(FirstPassBarrier::mayTurnSchedulingOff)) {
            return Future.succeededFuture();
        }
        String sched = kind == ObjectKind.SERVER ? Sched.DEFAULT : name;
        return Future.all(bySched.values().stream()
                .filter(pending -> pending.tree().equals(sched))
                .map(pending -> pending.completed().future())
                .toList());
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        for (CommittedChange each : changes) {
            if (each.change() instanceof Change.PutObject putObject
                    && putObject.object() instanceof Sched after
                    && after.isScheduling()
                    && !(each.objectBefore() instanceof Sched before && before.isScheduling())) {
                bySched.computeIfAbsent(
                        after.name(),
                        name -> new PendingPass(
                                after.fairshareTreeName(),
                                Promise.promise(),
                                timers.schedule(TIMEOUT, () -> release(name))));
            }
        }
    }

    @Override
    public void onReloaded() {
        // Nothing needs resetting: each wait still ends with its pass or its timeout.
    }

    /** A scheduler sends a pass's proposals before it reports the end of the pass, so the writer already has them. */
    private void release(String sched) {
        PendingPass pending = bySched.remove(sched);
        if (pending != null) {
            pending.timeout().cancel();
            pending.completed().complete();
        }
    }

    private static boolean mayTurnSchedulingOff(AttributeEdit edit) {
        return edit.attribute().equalsIgnoreCase(Sched.SCHEDULING.name())
                && !String.valueOf(edit.value()).matches("(?i)true|t|y|1");
    }
}
