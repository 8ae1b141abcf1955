package org.partita.server.power;

import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.state.periodic.TickPhase;

/** Puts idle nodes to sleep, and wakes them for jobs. */
public record PowerFeature(PowerCommandRunner commands) implements Feature {
    @Override
    public void register(ServerKernel kernel) {
        PowerSaver saver = new PowerSaver(kernel.writer(), kernel.scheds()::topJobs, commands);
        kernel.observe(saver);
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, saver::tick);
    }
}
