package org.partita.server;

import org.partita.server.accounting.IdleTimeMeter;
import org.partita.server.config.command.RenewBudgets;
import org.partita.server.job.command.EnforceRunClaims;
import org.partita.server.job.command.QueueDueJobs;
import org.partita.server.job.service.RoutingQueueForwarder;
import org.partita.server.link.MomLinks;
import org.partita.server.node.command.FailRunsOnDownNodes;
import org.partita.server.partition.AutoSchedulers;
import org.partita.server.partition.command.EvictGuests;
import org.partita.server.power.PowerSaver;
import org.partita.server.reservation.ReservationConfirmer;
import org.partita.server.reservation.command.AdvanceReservations;
import org.partita.server.reservation.command.CreateReservationsFromJobs;
import org.partita.server.state.StateCommand;
import org.partita.server.state.writer.Writer;
import org.partita.server.tree.wait.DeadlockDetector;
import org.partita.server.tree.wait.WaitRegistry;
import org.partita.server.tree.wait.WaitWalltimeClocks;

/** The time-driven changes to jobs, reservations, schedulers and nodes, in the order in which they run. */
public record PeriodicStateUpdates(
        Writer writer,
        MomLinks moms,
        ReservationConfirmer desk,
        AutoSchedulers autoSchedulers,
        RoutingQueueForwarder forwarder,
        WaitRegistry waitRegistry,
        DeadlockDetector deadlocks,
        WaitWalltimeClocks clocks,
        PowerSaver power,
        IdleTimeMeter meter) {

    /** Call this once a second. */
    public void tick() {
        meter.tick();
        executeUntilDone(new RenewBudgets());
        executeUntilDone(new QueueDueJobs());
        forwarder.tick();
        executeUntilDone(new EvictGuests());
        executeUntilDone(new CreateReservationsFromJobs());
        executeUntilDone(new AdvanceReservations());
        executeUntilDone(new EnforceRunClaims());
        desk.tick();
        autoSchedulers.tick();
        waitRegistry.tick();
        deadlocks.tick();
        clocks.tick();
        power.tick();
        executeUntilDone(new FailRunsOnDownNodes(writer.activeSince()));
        moms.timeOutSisters();
        moms.markAbsentNodesDown();
    }

    private void executeUntilDone(StateCommand<Boolean> slice) {
        writer.execute(slice).onSuccess(more -> {
            if (more) {
                executeUntilDone(slice);
            }
        });
    }
}
