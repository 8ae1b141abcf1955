package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.sched.plan.BruteForcePlanner.NOW;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.limit.LimitKind;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromSched;
import org.partita.sched.fixture.PlannerFixture;

/** Goes through a pass's result job by job, and checks each step against the {@link BruteForcePlanner}. */
final class PassResultChecker {

    private final PlannerFixture cluster;
    private final ClusterState state;
    private final BruteForcePlanner reference;
    private final Deque<FromSched.Start> starts;
    private final Deque<FromSched.TopJob> topJobs;
    private final Set<String> casesSeen;
    private int booked;

    /** The checker adds a word to the set for each kind of case that it meets. */
    PassResultChecker(PlannerFixture cluster, PassResult result, Set<String> casesSeen) {
        this.cluster = cluster;
        this.casesSeen = casesSeen;
        state = cluster.state();
        reference = new BruteForcePlanner(state, cluster.now());
        starts = new ArrayDeque<>(result.starts());
        topJobs = new ArrayDeque<>(result.topJobs());
    }

    void check() {
        List<Job> queued = state.jobs().stream()
                .filter(job -> job.state() instanceof JobState.Queued)
                .sorted(Comparator.comparingLong(job -> -state.queueOf(job).priority()))
                .toList();
        List<Job> waiting = new ArrayList<>();
        for (Job job : queued) {
            if (!starts.isEmpty() && starts.peek().job() == job.id()) {
                reference.allocate(job, starts.remove().nodes(), NOW);
                casesSeen.add(booked > 0 ? "backfill" : "start");
            } else {
                assertThat(reference.hasRoom(job, NOW))
                        .as("job %s could start", job.id())
                        .isFalse();
                checkBooking(job);
                waiting.add(job);
            }
        }
        assertThat(starts).as("starts out of order").isEmpty();
        assertThat(topJobs).as("top jobs out of order").isEmpty();
        waiting.forEach(job -> checkReason(job, cluster.reason(job.id())));
    }

    private void checkBooking(Job job) {
        OptionalLong earliest = booked < cluster.backfillDepth() && !isOverLimit(job)
                ? reference.earliestStart(job)
                : OptionalLong.empty();
        if (earliest.isPresent()) {
            long from = earliest.getAsLong();
            FromSched.TopJob top = topJobs.remove();
            assertThat(top.job()).as("the top job").isEqualTo(job.id());
            assertThat(top.startsAt()).isEqualTo(reportedStart(from));
            reference.allocate(job, nodesOf(top), from);
            booked++;
        }
    }

    /**
     * Checks what holds under any order of jobs: after all the starts, each top job can still start when and where it
     * was told, and no sooner.
     */
    void checkInAnyOrder() {
        for (FromSched.Start start : starts) {
            Job job = cluster.job(start.job());
            if (job.request().isShrinkToFit()) {
                job = job.withRequest(job.request().withWalltime(start.walltime()));
                casesSeen.add(
                        start.walltime() < job.request().resources().amount(BuiltInResources.MAX_WALLTIME)
                                ? "shrunk"
                                : "whole");
            }
            reference.allocate(job, start.nodes(), NOW);
        }
        for (FromSched.TopJob top : topJobs) {
            Job job = cluster.job(top.job());
            if (job.request().isShrinkToFit()) {
                job = job.withRequest(
                        job.request().withWalltime(job.request().resources().amount(BuiltInResources.MIN_WALLTIME)));
            }
            long from = reference.earliestStart(job).orElseThrow();
            assertThat(top.startsAt()).isEqualTo(reportedStart(from));
            reference.allocate(job, nodesOf(top), from);
            casesSeen.add(starts.isEmpty() ? "top job" : "start beside a top job");
        }
    }

    private @Nullable Long reportedStart(long start) {
        return start - cluster.now() < BruteForcePlanner.FIVE_YEARS / 2 ? (Long) start : null;
    }

    private static List<String> nodesOf(FromSched.TopJob top) {
        return top.placement().parts().stream().map(Placement.Part::node).toList();
    }

    private boolean isOverLimit(Job job) {
        return reference.stateAt(NOW).quotas().exceededBy(LimitKind.RUN, job).isPresent();
    }

    private void checkReason(Job job, Reason reason) {
        String claim = "job " + job.id() + ": " + reason.comment();
        casesSeen.add(reason.kind());
        boolean stopped = !state.queueOf(job).isStarted();
        assertThat(reason.equals(ReasonCode.QUEUE_STOPPED.reason())).as(claim).isEqualTo(stopped);
        if (reason instanceof Reason.OverLimit) {
            assertThat(isOverLimit(job)).as(claim).isTrue();
            return;
        }
        assertThat(reason instanceof Reason.Never)
                .as(claim)
                .isEqualTo(!stopped && !reference.hasRoomWhenIdleAndRepaired(job));
        assertThat(reason instanceof Reason.DelaysTopJob)
                .as(claim)
                .isEqualTo(reference.hasRoomIfTopJobsAreIgnored(job));
        if (reason instanceof Reason.DelaysTopJob delay) {
            assertThat(reference.couldClash(job, delay.topJob())).as(claim).isTrue();
            assertThat(delay.topJob()).isNotEqualTo(job.id());
        } else if (reason instanceof Reason.Insufficient lack) {
            long available = ((Quantity) lack.available()).amount();
            assertThat(available).as(claim).isLessThan(((Quantity) lack.requested()).amount());
            assertThat(possibleSums(job, lack)).as(claim).contains(available);
        }
    }

    /**
     * Returns the amounts that a reason could truthfully report as free: in the pool, or on each subset of the usable
     * nodes.
     */
    private Set<Long> possibleSums(Job job, Reason.Insufficient lack) {
        ClusterState after = reference.stateAt(NOW);
        ToLongBiFunction<Resources, Resources> free =
                (offer, assigned) -> Math.max(0, offer.amount(lack.resource()) - assigned.amount(lack.resource()));
        if (lack.level() == Reason.Level.QUEUE) {
            return Set.of(free.applyAsLong(
                    after.queueOf(job).settings().resources(Queue.RESOURCES_AVAILABLE),
                    after.queueTotals(job.queue()).assigned()));
        }
        if (lack.level() == Reason.Level.SERVER) {
            return Set.of(free.applyAsLong(
                    after.server().settings().resources(Server.RESOURCES_AVAILABLE),
                    after.serverTotals().assigned()));
        }
        Set<Long> sums = new HashSet<>(Set.of(0L));
        after.nodes().filter(Node::acceptsJobs).forEach(node -> {
            long onNode = free.applyAsLong(
                    node.available(), after.nodeLoad(node.name()).assigned());
            sums.addAll(sums.stream().map(sum -> sum + onNode).toList());
        });
        return sums;
    }
}
