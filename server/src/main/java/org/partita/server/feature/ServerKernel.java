package org.partita.server.feature;

import java.util.function.Consumer;
import org.partita.core.timer.Timers;
import org.partita.server.link.MomLinks;
import org.partita.server.link.SchedLinks;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.state.periodic.PeriodicTasks;
import org.partita.server.state.writer.Writer;
import org.partita.server.state.writer.WriterObserver;

/** The parts that every feature builds on, in the daemon and in the simulation. */
public record ServerKernel(
        Writer writer,
        Timers timers,
        MomLinks moms,
        SchedLinks scheds,
        SchedulerRequests questions,
        PeriodicTasks tasks,
        Consumer<WriterObserver> observers) {

    /** Hands an observer to the assembly. Call this from {@link Feature#register} or {@link Feature#registerIo}. */
    public void observe(WriterObserver observer) {
        observers.accept(observer);
    }
}
