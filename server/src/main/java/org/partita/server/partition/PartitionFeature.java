package org.partita.server.partition;

import java.util.List;
import java.util.concurrent.Executors;
import org.partita.core.cluster.Sched;
import org.partita.core.wire.FromSched;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.partition.command.EvictGuests;
import org.partita.server.partition.command.RecallGuests;
import org.partita.server.state.periodic.PeriodicTasks;
import org.partita.server.state.periodic.TickPhase;
import org.partita.server.state.writer.Writer;

/** Partitions, their loans, and the schedulers that serve them. */
public final class PartitionFeature implements Feature {
    @Override
    public void register(ServerKernel kernel) {
        AutoSchedulers autoSchedulers = new AutoSchedulers(kernel.writer(), kernel.scheds());
        kernel.observe(autoSchedulers);
        kernel.scheds()
                .on(
                        FromSched.Recall.class,
                        (session, recall) -> kernel.writer()
                                .execute(new RecallGuests(session.name, recall.guests()))
                                .onFailure(failure -> session.peer.close()));
        kernel.tasks().executeEverySecond(TickPhase.DEADLINES, EvictGuests::new);
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, autoSchedulers::tick);
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        Writer writer = kernel.writer();
        SchedSupervisor supervisor = new SchedSupervisor(daemon.conf());
        SupervisionTrigger trigger = new SupervisionTrigger(PeriodicTasks.nonOverlapping("start schedulers", () -> {
            List<Sched> scheds = kernel.scheds().isShuttingDown() || writer.hasSteppedDown()
                    ? List.of()
                    : writer.view().scheds().toList();
            return daemon.vertx().executeBlocking(Executors.callable(() -> supervisor.reconcile(scheds)), false);
        }));
        kernel.observe(trigger);
        kernel.tasks().everySecond(TickPhase.ALWAYS, trigger::tick);
        new PartitionAdviceRoute(writer).addTo(daemon.routes());
    }
}
