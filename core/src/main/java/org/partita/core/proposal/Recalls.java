package org.partita.core.proposal;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;

/** How a guest leaves borrowed nodes: it runs on for the lender's grace, and is then requeued. */
public final class Recalls {
    private Recalls() {}

    /** The guest with its deadline, or on its way out if that has come. Nothing unless this scheduler can recall it. */
    public static Optional<Job> recall(ClusterState state, Sched sched, RunId id, String host, long now) {
        Job guest = state.job(id.job())
                .filter(job -> job.runId().equals(id) && job.state() instanceof JobState.Running)
                .orElse(null);
        if (guest == null || guest.activeRun().orElseThrow().isRecalled()) {
            return Optional.empty();
        }
        Run run = guest.activeRun().orElseThrow();
        return nodesOwedTo(state, sched, guest).stream()
                .map(node -> deadline(state, node, run, now))
                .min(Comparator.naturalOrder())
                .map(until -> guest.in(new JobState.Running(run.recalled(until)), now)
                        .withComment("is to be requeued, since " + owners(run) + " needs its nodes back"))
                .map(recalled -> isDue(recalled, now) ? evicted(recalled, host, now) : recalled);
    }

    /** The guests whose grace is over or whose node a reservation needs, on their way out. That takes no scheduler. */
    public static List<Job> evictions(ClusterState state, String host, long now) {
        return state.loans().guests().stream()
                .filter(guest -> isDue(guest, now) || meetsReservation(state, guest, now))
                .map(guest -> evicted(guest, host, now))
                .toList();
    }

    /** The nodes of a scheduler that a job has borrowed. */
    static List<Node> nodesOwedTo(ClusterState state, Sched sched, Job job) {
        return job.activeRun().orElseThrow().placement().borrowed().stream()
                .map(Placement.Part::node)
                .distinct()
                .flatMap(name -> state.node(name).stream())
                .filter(node -> sched.partitions().contains(node.partition()))
                .toList();
    }

    /** A reservation that starts during the grace cuts it short. */
    private static long deadline(ClusterState state, Node node, Run run, long now) {
        long graceEnds = now + state.lending(node.partition()).graceSeconds();
        return state.reservations().on(node.host()).stream()
                .flatMap(held ->
                        held.reservation().timetable().between(now, graceEnds + Lending.KILL_DELAY_SECONDS).stream()
                                .filter(occurrence -> held.partsOf(occurrence).stream()
                                        .anyMatch(part -> part.exclusion() == Placement.Exclusion.HOST
                                                || run.placement().borrows(part.node()))))
                .mapToLong(occurrence -> occurrence.start() - Lending.KILL_DELAY_SECONDS)
                .reduce(graceEnds, Math::min);
    }

    private static boolean meetsReservation(ClusterState state, Job guest, long now) {
        return !state.reservations().all().isEmpty()
                && guest.state() instanceof JobState.Running running
                && running.run().placement().borrowed().stream()
                        .flatMap(part -> state.node(part.node()).stream())
                        .anyMatch(node ->
                                state.reservations().holdsDuring(node, now, now + Lending.KILL_DELAY_SECONDS + 1));
    }

    private static boolean isDue(Job guest, long now) {
        Long until = guest.activeRun().orElseThrow().recalledUntil();
        return guest.state() instanceof JobState.Running && until != null && until <= now;
    }

    private static Job evicted(Job guest, String host, long now) {
        Run run = guest.activeRun().orElseThrow();
        return guest.in(new JobState.Exiting(run, "Scheduler@" + host, true), now)
                .evictedOnceMore()
                .withComment("evicted from the nodes that " + owners(run) + " had lent it");
    }

    private static String owners(Run run) {
        return "partition " + String.join(" or ", run.placement().lenders());
    }
}
