package org.partita.core.proposal;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.LendingSettings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;

/** Recalls guest jobs from borrowed nodes. A guest runs on for the lender's grace period, and is then requeued. */
public final class GuestRecalls {
    private GuestRecalls() {}

    /**
     * Returns the guest with its deadline set, or already exiting if the deadline has come. Returns empty if this
     * scheduler cannot recall it.
     */
    public static Optional<Job> recall(ClusterState state, Sched sched, RunId id, String host, long now) {
        Job guest = state.job(id.job())
                .filter(job -> job.runId().equals(id) && job.state() instanceof JobState.Running)
                .orElse(null);
        if (guest == null || guest.activeRun().orElseThrow().isRecalled()) {
            return Optional.empty();
        }
        Run run = guest.activeRun().orElseThrow();
        return nodesBorrowedFrom(state, sched, guest).stream()
                .map(node -> deadline(state, node, run, now))
                .min(Comparator.naturalOrder())
                .map(until -> guest.withState(new JobState.Running(run.recalled(until)), now)
                        .withComment("is to be requeued, since " + lendersText(run) + " needs its nodes back"))
                .map(recalled -> isDue(recalled, now) ? evicted(recalled, host, now) : recalled);
    }

    /**
     * Returns, as exiting, the guests whose grace period is over or whose node a reservation needs. This needs no
     * scheduler.
     */
    public static List<Job> dueEvictions(ClusterState state, String host, long now) {
        return state.loans().guests().stream()
                .filter(guest -> isDue(guest, now) || conflictsWithReservation(state, guest, now))
                .map(guest -> evicted(guest, host, now))
                .toList();
    }

    /** The nodes that a job has borrowed from a scheduler's partitions. */
    static List<Node> nodesBorrowedFrom(ClusterState state, Sched sched, Job job) {
        return job.activeRun().orElseThrow().placement().borrowedParts().stream()
                .map(Placement.Part::node)
                .distinct()
                .flatMap(name -> state.node(name).stream())
                .filter(node -> sched.partitions().contains(node.partition()))
                .toList();
    }

    /** A reservation that starts during the grace period cuts it short. */
    private static long deadline(ClusterState state, Node node, Run run, long now) {
        long graceEnds = now + state.lending(node.partition()).graceSeconds();
        return state.reservations().onHost(node.host()).stream()
                .flatMap(held ->
                        held
                                .reservation()
                                .timetable()
                                .between(now, graceEnds + LendingSettings.KILL_DELAY_SECONDS)
                                .stream()
                                .filter(occurrence -> held.partsOf(occurrence).stream()
                                        .anyMatch(part -> part.exclusion() == Placement.Exclusion.HOST
                                                || run.placement().borrows(part.node()))))
                .mapToLong(occurrence -> occurrence.start() - LendingSettings.KILL_DELAY_SECONDS)
                .reduce(graceEnds, Math::min);
    }

    private static boolean conflictsWithReservation(ClusterState state, Job guest, long now) {
        return !state.reservations().all().isEmpty()
                && guest.state() instanceof JobState.Running running
                && running.run().placement().borrowedParts().stream()
                        .flatMap(part -> state.node(part.node()).stream())
                        .anyMatch(node -> state.reservations()
                                .isReservedDuring(node, now, now + LendingSettings.KILL_DELAY_SECONDS + 1));
    }

    private static boolean isDue(Job guest, long now) {
        Long until = guest.activeRun().orElseThrow().recalledUntil();
        return guest.state() instanceof JobState.Running && until != null && until <= now;
    }

    private static Job evicted(Job guest, String host, long now) {
        Run run = guest.activeRun().orElseThrow();
        return guest.withState(new JobState.Exiting(run, "Scheduler@" + host, true), now)
                .afterEviction()
                .withComment("evicted from the nodes that " + lendersText(run) + " had lent it");
    }

    private static String lendersText(Run run) {
        return "partition " + String.join(" or ", run.placement().lenders());
    }
}
