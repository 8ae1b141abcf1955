package org.partita.server.reservation;

import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.hook.ServerHooks;
import org.partita.server.reservation.command.AdvanceReservations;
import org.partita.server.reservation.command.CreateReservationsFromJobs;
import org.partita.server.security.UserAclResolver;
import org.partita.server.state.periodic.TickPhase;
import org.partita.server.state.writer.Writer;

/** Advance, standing and maintenance reservations. */
public final class ReservationFeature implements Feature {
    public final ReservationConfirmer confirmer;

    private final ServerHooks hooks;
    private final UserAclResolver userAcls;

    public ReservationFeature(ServerKernel kernel, ServerHooks hooks, UserAclResolver userAcls) {
        this.hooks = hooks;
        this.userAcls = userAcls;
        Writer writer = kernel.writer();
        confirmer = new ReservationConfirmer(
                writer,
                kernel.questions(),
                kernel.scheds()::isServing,
                kernel.timers(),
                writer.serverIdentity().zone());
    }

    @Override
    public void register(ServerKernel kernel) {
        kernel.observe(confirmer);
        kernel.tasks().executeEverySecond(TickPhase.DEADLINES, CreateReservationsFromJobs::new);
        kernel.tasks().executeEverySecond(TickPhase.DEADLINES, AdvanceReservations::new);
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, confirmer::tick);
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        new ReservationRoutes(kernel.writer(), confirmer, hooks, userAcls).addTo(daemon.routes());
    }
}
