package org.partita.tests.ensemble;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;

/** Counts every CPU from the jobs and the timetables alone, without the checks that the server uses. */
record Bookings(ClusterState state, long now) {
    private static final int CPUS = 4;

    /** Now, and at every later start of a reservation, each node's CPUs cover all that has been promised. */
    void check() {
        List<Reservation> held = state.reservations().all().stream()
                .filter(each -> each.holdsNodes() && !each.isMaintenance())
                .toList();
        Set<Long> moments = new TreeSet<>(Set.of(now));
        held.forEach(each ->
                each.timetable().occurrences().forEach(occurrence -> moments.add(Math.max(now, occurrence.start()))));
        for (Node node : state.nodes().toList()) {
            assertThat(ofJobs(node, job -> true, part -> true))
                    .as("CPUs in use on %s", node.name())
                    .isLessThanOrEqualTo(CPUS);
            for (long moment : moments) {
                long promised = held.stream()
                                .mapToLong(each -> reserved(each, node, moment))
                                .sum()
                        + ofJobs(node, job -> isOrdinary(job) && runsAt(job, moment), part -> part.lender() == null);
                assertThat(promised)
                        .as("CPUs promised on %s in %d s", node.name(), moment - now)
                        .isLessThanOrEqualTo(CPUS);
            }
        }
        state.activeJobs().stream()
                .filter(job -> job.state().letter() == 'R' && !isOrdinary(job))
                .forEach(job -> assertThat(state.reservations().runningIn(job.queue()))
                        .as("the reservation of job %d", job.id())
                        .isPresent());
    }

    private boolean isOrdinary(Job job) {
        return state.reservations().ofQueue(job.queue()).isEmpty();
    }

    private static boolean runsAt(Job job, long moment) {
        return job.state().letter() == 'R'
                && job.activeRun().orElseThrow().startedAt() + job.request().longestSeconds() > moment;
    }

    private long ofJobs(Node node, Predicate<Job> jobs, Predicate<Placement.Part> parts) {
        return cpus(
                node,
                state.jobs().stream()
                        .filter(jobs)
                        .flatMap(job -> job.activeRun().stream())
                        .flatMap(run -> run.heldParts().stream())
                        .filter(parts));
    }

    private static long reserved(Reservation reservation, Node node, long moment) {
        return cpus(
                node,
                reservation.timetable().occurrences().stream()
                        .filter(each -> each.start() <= moment && moment < each.end())
                        .flatMap(each -> reservation.timetable().placementOf(each).parts().stream()));
    }

    private static long cpus(Node node, Stream<Placement.Part> parts) {
        return parts.filter(part -> part.node().equals(node.name()))
                .mapToLong(part -> part.taken().amount(BuiltIn.NCPUS))
                .sum();
    }
}
