package org.partita.server.staffing;

import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Sched;
import org.partita.core.state.ClusterState;
import org.partita.server.link.SchedLinks;
import org.partita.server.machine.Step;
import org.partita.server.machine.auto.Deputies;
import org.partita.server.machine.auto.QueueCopies;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;
import org.partita.server.writer.Writer;

/** Carries out auto_sched. It observes the writer on behalf of the schedulers' links, which hear what it lets through. */
public final class Staffing implements Observer {
    private final Writer writer;
    private final SchedLinks links;
    private final Splitter splitter;
    private final Lulls lulls = new Lulls();

    public Staffing(Writer writer, SchedLinks links) {
        this.writer = writer;
        this.links = links;
        splitter = new Splitter(writer, links);
    }

    /** Call it once a second. */
    public void tick() {
        long now = writer.now();
        writer.execute(step -> {
            QueueCopies.align(step);
            if (step.state().server().automation().startsSchedulers()) {
                staffPartitions(step, now);
            }
            return true;
        });
        splitter.tick();
    }

    @Override
    public void committed(List<Committed> changes) {
        // A job may come and go between two ticks.
        changes.forEach(change -> change.jobAfter()
                .flatMap(job -> writer.view().queue(job.queue()))
                .ifPresent(queue -> lulls.end(queue.partition())));
        links.committed(splitter.screen(changes));
    }

    @Override
    public void reloaded() {
        splitter.reloaded();
        links.reloaded();
    }

    @Override
    public void retired() {
        links.retired();
    }

    private void staffPartitions(Step step, long now) {
        ClusterState state = step.state();
        Workload workload = new Workload(state);
        List<String> partitions =
                state.all(Kind.PARTITION).stream().map(Configured::name).toList();
        lulls.keepOnly(partitions);
        for (String partition : partitions) {
            Optional<Sched> sched = state.schedOf(partition);
            if (sched.filter(found -> !found.isDeputy()).isPresent()) {
                continue;
            }
            if (workload.needsScheduler(partition)) {
                lulls.end(partition);
                Deputies.standIn(step, partition);
            } else if (sched.isPresent()
                    && lulls.secondsOf(partition, now)
                            >= state.server().automation().quietSeconds()) {
                Deputies.dismiss(step, List.of(sched.get().name()));
            }
        }
    }
}
