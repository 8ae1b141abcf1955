package org.partita.server.machine.reservation;

import java.util.List;
import org.partita.core.access.Gate;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.PoolFit;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.resource.Catalog;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Flag;
import org.partita.core.value.Resources;
import org.partita.core.value.TextList;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** A reservation's queue follows from the reservation, and is stored and removed with it. */
final class ReservationQueue {
    private ReservationQueue() {}

    static void put(Step step, Reservation reservation, Action action, String actor) {
        Reservation priced = ReservationCharges.priced(step.state(), reservation);
        ReservationCharges.settle(step, priced);
        step.change(new Change.PutReservation(priced), action, actor);
        step.putIfChanged(of(step.state().catalog(), reservation), actor);
    }

    static void remove(Step step, Reservation reservation) {
        step.change(new Change.Remove(Kind.QUEUE, reservation.queue()), Action.DELETED, Entry.SERVER);
        step.change(new Change.RemoveReservation(reservation.number()), Action.DELETED, Entry.SERVER);
    }

    static List<Job> pendingJobs(ClusterState state, Reservation reservation, int most) {
        return state.jobs().stream()
                .filter(job -> job.isPending() && job.queue().equals(reservation.queue()))
                .limit(Math.min(most, state.queueTally(reservation.queue()).pending()))
                .toList();
    }

    static List<Job> activeJobs(ClusterState state, Reservation reservation) {
        return state.activeJobs().stream()
                .filter(job -> job.queue().equals(reservation.queue()))
                .toList();
    }

    private static Queue of(Catalog catalog, Reservation reservation) {
        Resources reserved = PoolFit.reserved(catalog, reservation);
        Settings settings = Settings.NONE
                .with(Queue.TYPE, Queue.Type.EXECUTION.text())
                .with(Queue.ENABLED, new Flag(reservation.phase() != Reservation.Phase.ENDING))
                .with(Queue.STARTED, new Flag(reservation.isRunning()))
                .with(Queue.RESOURCES_MAX, reserved)
                .with(Queue.RESOURCES_AVAILABLE, reserved);
        Settings given = reservation.spec().settings();
        List<String> groups = given.list(ReservationAttributes.GROUPS);
        // Naming groups alone opens it to their members.
        settings = gated(
                settings,
                Gate.USER,
                groups.isEmpty() || given.has(ReservationAttributes.USERS) ? reservation.authorizedUsers() : List.of());
        settings = gated(gated(settings, Gate.GROUP, groups), Gate.HOST, given.list(ReservationAttributes.HOSTS));
        return new Queue(
                reservation.queue(),
                reservation.partition().equals(Partition.DEFAULT)
                        ? settings
                        : settings.with(Queue.PARTITION, reservation.partition()));
    }

    private static Settings gated(Settings settings, Gate gate, List<String> entries) {
        return entries.isEmpty()
                ? settings
                : settings.with(gate.enable(), new Flag(true)).with(gate.list(), new TextList(entries));
    }
}
