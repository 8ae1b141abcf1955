package org.partita.server.link;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.state.Change;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;

/**
 * Gives a scheduler whose scheduling is turned on one pass, as PBS does: a request to turn it off waits for that pass.
 * So once such a request is answered, no more jobs start.
 */
public final class FirstPasses implements Observer {
    /** Long enough for the server to start the scheduler's process. */
    public static final Duration PATIENCE = Duration.ofSeconds(10);

    private record Owed(String tree, Promise<Void> made, Alarms.Alarm deadline) {}

    private final Alarms alarms;
    private final Map<String, Owed> bySched = new HashMap<>();

    public FirstPasses(SchedLinks scheds, Alarms alarms) {
        this.alarms = alarms;
        scheds.onPass(this::settle);
    }

    /** Completes when these edits of an object may be made. The default scheduler's deputies go off with it. */
    public Future<?> before(Kind kind, String name, List<Edit> edits) {
        if ((kind != Kind.SERVER && kind != Kind.SCHED) || edits.stream().noneMatch(FirstPasses::mayTurnOff)) {
            return Future.succeededFuture();
        }
        String sched = kind == Kind.SERVER ? Sched.DEFAULT : name;
        return Future.all(bySched.values().stream()
                .filter(owed -> owed.tree().equals(sched))
                .map(owed -> owed.made().future())
                .toList());
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed each : changes) {
            if (each.change() instanceof Change.Put put
                    && put.object() instanceof Sched after
                    && after.isScheduling()
                    && !(each.objectBefore() instanceof Sched before && before.isScheduling())) {
                bySched.computeIfAbsent(
                        after.name(),
                        name -> new Owed(after.tree(), Promise.promise(), alarms.set(PATIENCE, () -> settle(name))));
            }
        }
    }

    @Override
    public void reloaded() {
        // Each wait still ends with its pass or its deadline.
    }

    /** A pass's proposals come before the word that it is over, so the writer has them already. */
    private void settle(String sched) {
        Owed owed = bySched.remove(sched);
        if (owed != null) {
            owed.deadline().cancel();
            owed.made().complete();
        }
    }

    private static boolean mayTurnOff(Edit edit) {
        return edit.attribute().equalsIgnoreCase(Sched.SCHEDULING.name())
                && !String.valueOf(edit.value()).matches("(?i)true|t|y|1");
    }
}
