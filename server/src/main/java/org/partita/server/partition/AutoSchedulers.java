package org.partita.server.partition;

import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.state.ClusterState;
import org.partita.server.link.SchedLinks;
import org.partita.server.partition.command.AutoRouteQueues;
import org.partita.server.partition.command.AutoSchedulerLifecycle;
import org.partita.server.state.Transaction;
import org.partita.server.state.writer.CommittedChange;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;

/** Implements auto_sched by starting and removing automatic schedulers. */
public final class AutoSchedulers implements WriterObserver {
    private final Writer writer;
    private final SchedulerSplitter splitter;
    private final IdleTimers idleTimers = new IdleTimers();

    public AutoSchedulers(Writer writer, SchedLinks links) {
        this.writer = writer;
        splitter = new SchedulerSplitter(writer, links);
        links.setChangeFilter(splitter::filterChanges);
    }

    /** Call this once a second. */
    public void tick() {
        long now = writer.now();
        writer.execute(transaction -> {
            AutoRouteQueues.reconcile(transaction);
            if (transaction.state().server().automationSettings().isAutoSchedEnabled()) {
                updatePartitionSchedulers(transaction, now);
            }
            return true;
        });
        splitter.tick();
    }

    @Override
    public void onCommitted(List<CommittedChange> changes) {
        // Any change to a job resets its partition's idle timer, because a job may come and go between two ticks.
        changes.forEach(change -> change.jobAfter()
                .flatMap(job -> writer.view().queue(job.queue()))
                .ifPresent(queue -> idleTimers.reset(queue.partition())));
    }

    @Override
    public void onReloaded() {
        splitter.reloaded();
    }

    private void updatePartitionSchedulers(Transaction transaction, long now) {
        ClusterState state = transaction.state();
        PartitionDemand partitionDemand = new PartitionDemand(state);
        List<String> partitions =
                state.all(ObjectKind.PARTITION).stream().map(ConfigObject::name).toList();
        idleTimers.retainOnly(partitions);
        for (String partition : partitions) {
            Optional<Sched> sched = state.schedOf(partition);
            if (sched.filter(found -> !found.isAutomatic()).isPresent()) {
                continue;
            }
            if (partitionDemand.needsScheduler(partition)) {
                idleTimers.reset(partition);
                AutoSchedulerLifecycle.createForPartition(transaction, partition);
            } else if (sched.isPresent()
                    && idleTimers.idleSeconds(partition, now)
                            >= state.server().automationSettings().idleTimeoutSeconds()) {
                AutoSchedulerLifecycle.removeAll(
                        transaction, List.of(sched.get().name()));
            }
        }
    }
}
