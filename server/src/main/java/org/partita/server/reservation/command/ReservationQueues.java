package org.partita.server.reservation.command;

import java.util.List;
import org.partita.core.access.AclKind;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.PoolFit;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.BooleanValue;
import org.partita.core.value.Resources;
import org.partita.core.value.TextList;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/** Stores and removes a reservation together with its queue, which is derived from it. */
final class ReservationQueues {
    private ReservationQueues() {}

    static void putWithQueue(Transaction transaction, Reservation reservation, ChangeAction action, Actor actor) {
        Reservation priced = ReservationCharges.withPrices(transaction.state(), reservation);
        ReservationCharges.chargeElapsedTime(transaction, priced);
        transaction.change(new Change.PutReservation(priced), action, actor);
        transaction.putIfChanged(queueFor(transaction.state().catalog(), reservation), actor);
    }

    static void removeWithQueue(Transaction transaction, Reservation reservation) {
        transaction.change(
                new Change.RemoveObject(ObjectKind.QUEUE, reservation.queue()), ChangeAction.DELETED, Actor.SERVER);
        transaction.change(new Change.RemoveReservation(reservation.number()), ChangeAction.DELETED, Actor.SERVER);
    }

    static List<Job> pendingJobs(ClusterState state, Reservation reservation, int limit) {
        return state.jobs().stream()
                .filter(job -> job.isPending() && job.queue().equals(reservation.queue()))
                .limit(Math.min(limit, state.queueTotals(reservation.queue()).pending()))
                .toList();
    }

    static List<Job> activeJobs(ClusterState state, Reservation reservation) {
        return state.activeJobs().stream()
                .filter(job -> job.queue().equals(reservation.queue()))
                .toList();
    }

    private static Queue queueFor(ResourceCatalog catalog, Reservation reservation) {
        Resources reserved = PoolFit.reserved(catalog, reservation);
        Settings settings = Settings.NONE
                .with(Queue.TYPE, Queue.Type.EXECUTION.text())
                .with(Queue.ENABLED, new BooleanValue(reservation.phase() != Reservation.Phase.ENDING))
                .with(Queue.STARTED, new BooleanValue(reservation.isRunning()))
                .with(Queue.RESOURCES_MAX, reserved)
                .with(Queue.RESOURCES_AVAILABLE, reserved);
        Settings given = reservation.spec().settings();
        List<String> groups = given.list(ReservationAttributes.GROUPS);
        // A reservation that names groups and no users is open to those groups' members.
        settings = withAcl(
                settings,
                AclKind.USER,
                groups.isEmpty() || given.has(ReservationAttributes.USERS) ? reservation.authorizedUsers() : List.of());
        settings = withAcl(
                withAcl(settings, AclKind.GROUP, groups), AclKind.HOST, given.list(ReservationAttributes.HOSTS));
        return new Queue(
                reservation.queue(),
                reservation.partition().equals(Partition.DEFAULT)
                        ? settings
                        : settings.with(Queue.PARTITION, reservation.partition()));
    }

    private static Settings withAcl(Settings settings, AclKind kind, List<String> entries) {
        return entries.isEmpty()
                ? settings
                : settings.with(kind.enableAttribute(), new BooleanValue(true))
                        .with(kind.listAttribute(), new TextList(entries));
    }
}
