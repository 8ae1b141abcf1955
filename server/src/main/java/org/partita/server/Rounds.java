package org.partita.server;

import org.partita.server.link.MomLinks;
import org.partita.server.machine.Command;
import org.partita.server.machine.config.RenewBudgets;
import org.partita.server.machine.job.EvictGuests;
import org.partita.server.machine.job.KeepRunClaims;
import org.partita.server.machine.job.WakeDueJobs;
import org.partita.server.machine.node.FailDownNodes;
import org.partita.server.machine.reservation.AdvanceReservations;
import org.partita.server.machine.reservation.ReserveForJobs;
import org.partita.server.meter.HoldMeter;
import org.partita.server.power.PowerSaver;
import org.partita.server.routing.Forwarder;
import org.partita.server.routing.ReservationDesk;
import org.partita.server.staffing.Staffing;
import org.partita.server.tree.JamWatch;
import org.partita.server.tree.WaitClocks;
import org.partita.server.tree.Waits;
import org.partita.server.writer.Writer;

/** What the passing of time does to jobs, reservations, schedulers and nodes. */
public record Rounds(
        Writer writer,
        MomLinks moms,
        ReservationDesk desk,
        Staffing staffing,
        Forwarder forwarder,
        Waits waits,
        JamWatch jams,
        WaitClocks clocks,
        PowerSaver power,
        HoldMeter meter) {

    /** Call it once a second. */
    public void make() {
        meter.tick();
        repeat(new RenewBudgets());
        repeat(new WakeDueJobs());
        forwarder.tick();
        repeat(new EvictGuests());
        repeat(new ReserveForJobs());
        repeat(new AdvanceReservations());
        repeat(new KeepRunClaims());
        desk.tick();
        staffing.tick();
        waits.tick();
        jams.tick();
        clocks.tick();
        power.tick();
        repeat(new FailDownNodes(writer.activeSince()));
        moms.giveUpSisters();
        moms.markAbsentDown();
    }

    private void repeat(Command<Boolean> slice) {
        writer.execute(slice).onSuccess(more -> {
            if (more) {
                repeat(slice);
            }
        });
    }
}
