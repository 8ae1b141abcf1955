package org.partita.tests.simulation;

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
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;

/**
 * Checks that no CPU is booked twice. It counts from the jobs and the reservations' timetables alone, independently of
 * the server's checks.
 */
public record OverbookingChecker(ClusterState state, long now) {
    private static final int CPUS = 4;

    /**
     * Checks that each node has enough CPUs for all its commitments, now and at the start of every later reservation.
     */
    public void check() {
        List<Reservation> confirmed = state.reservations().all().stream()
                .filter(each -> each.hasReservedNodes() && !each.isMaintenance())
                .toList();
        Set<Long> moments = new TreeSet<>(Set.of(now));
        confirmed.forEach(each ->
                each.timetable().occurrences().forEach(occurrence -> moments.add(Math.max(now, occurrence.start()))));
        for (Node node : state.nodes().toList()) {
            assertThat(cpusOfJobs(node, job -> true, part -> true))
                    .as("CPUs in use on %s", node.name())
                    .isLessThanOrEqualTo(CPUS);
            for (long moment : moments) {
                long promised = confirmed.stream()
                                .mapToLong(each -> cpusReserved(each, node, moment))
                                .sum()
                        + cpusOfJobs(
                                node,
                                job -> isOutsideReservations(job) && isRunningAt(job, moment),
                                part -> part.lender() == null);
                assertThat(promised)
                        .as("CPUs promised on %s in %d s", node.name(), moment - now)
                        .isLessThanOrEqualTo(CPUS);
            }
        }
        state.activeJobs().stream()
                .filter(job -> job.state().letter() == 'R' && !isOutsideReservations(job))
                .forEach(job -> assertThat(state.reservations().runningIn(job.queue()))
                        .as("the reservation of job %d", job.id())
                        .isPresent());
    }

    private boolean isOutsideReservations(Job job) {
        return state.reservations().ofQueue(job.queue()).isEmpty();
    }

    private static boolean isRunningAt(Job job, long moment) {
        return job.state().letter() == 'R'
                && job.activeRun().orElseThrow().startedAt() + job.request().walltimeOrDefault() > moment;
    }

    private long cpusOfJobs(Node node, Predicate<Job> jobs, Predicate<Placement.Part> parts) {
        return cpus(
                node,
                state.jobs().stream()
                        .filter(jobs)
                        .flatMap(job -> job.activeRun().stream())
                        .flatMap(run -> run.retainedParts().stream())
                        .filter(parts));
    }

    private static long cpusReserved(Reservation reservation, Node node, long moment) {
        return cpus(
                node,
                reservation.timetable().occurrences().stream()
                        .filter(each -> each.start() <= moment && moment < each.end())
                        .flatMap(each -> reservation.timetable().placementOf(each).parts().stream()));
    }

    private static long cpus(Node node, Stream<Placement.Part> parts) {
        return parts.filter(part -> part.node().equals(node.name()))
                .mapToLong(part -> part.taken().amount(BuiltInResources.NCPUS))
                .sum();
    }
}
