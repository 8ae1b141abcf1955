package org.partita.sched.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.partita.sched.plan.Calendar.NOW;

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
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.limit.Family;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromSched;
import org.partita.sched.fixture.Cluster;

/** Goes through a decision job by job, and holds each step against the {@link Calendar}. */
final class Audit {

    private final Cluster cluster;
    private final ClusterState state;
    private final Calendar calendar;
    private final Deque<FromSched.Start> starts;
    private final Deque<FromSched.TopJob> topJobs;
    private final Set<String> seen;
    private int booked;

    /** Adds to the set a word for each kind of case that it meets. */
    Audit(Cluster cluster, Decision decision, Set<String> seen) {
        this.cluster = cluster;
        this.seen = seen;
        state = cluster.state();
        calendar = new Calendar(state, cluster.now());
        starts = new ArrayDeque<>(decision.starts());
        topJobs = new ArrayDeque<>(decision.topJobs());
    }

    void run() {
        List<Job> line = state.jobs().stream()
                .filter(job -> job.state() instanceof JobState.Queued)
                .sorted(Comparator.comparingLong(job -> -state.queueOf(job).priority()))
                .toList();
        List<Job> waiting = new ArrayList<>();
        for (Job job : line) {
            if (!starts.isEmpty() && starts.peek().job() == job.id()) {
                calendar.enter(job, starts.remove().nodes(), NOW);
                seen.add(booked > 0 ? "backfill" : "start");
            } else {
                assertThat(calendar.hasRoom(job, NOW))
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
        OptionalLong earliest =
                booked < cluster.depth() && !isOverLimit(job) ? calendar.earliestStart(job) : OptionalLong.empty();
        if (earliest.isPresent()) {
            long from = earliest.getAsLong();
            FromSched.TopJob top = topJobs.remove();
            assertThat(top.job()).as("the top job").isEqualTo(job.id());
            assertThat(top.startsAt()).isEqualTo(shown(from));
            calendar.enter(job, nodesOf(top), from);
            booked++;
        }
    }

    /** For any order of jobs: with every start made, each top job can still start when and where it is told, and no sooner. */
    void runInAnyOrder() {
        for (FromSched.Start start : starts) {
            Job job = cluster.job(start.job());
            if (job.request().shrinksToFit()) {
                job = job.withRequest(job.request().withWalltime(start.walltime()));
                seen.add(
                        start.walltime() < job.request().resources().amount(BuiltIn.MAX_WALLTIME) ? "shrunk" : "whole");
            }
            calendar.enter(job, start.nodes(), NOW);
        }
        for (FromSched.TopJob top : topJobs) {
            Job job = cluster.job(top.job());
            if (job.request().shrinksToFit()) {
                job = job.withRequest(
                        job.request().withWalltime(job.request().resources().amount(BuiltIn.MIN_WALLTIME)));
            }
            long from = calendar.earliestStart(job).orElseThrow();
            assertThat(top.startsAt()).isEqualTo(shown(from));
            calendar.enter(job, nodesOf(top), from);
            seen.add(starts.isEmpty() ? "top job" : "start beside a top job");
        }
    }

    private @Nullable Long shown(long start) {
        return start - cluster.now() < Calendar.FIVE_YEARS / 2 ? (Long) start : null;
    }

    private static List<String> nodesOf(FromSched.TopJob top) {
        return top.placement().parts().stream().map(Placement.Part::node).toList();
    }

    private boolean isOverLimit(Job job) {
        return calendar.at(NOW).quotas().exceededBy(Family.RUN, job).isPresent();
    }

    private void checkReason(Job job, Reason reason) {
        String claim = "job " + job.id() + ": " + reason.comment();
        seen.add(reason.kind());
        boolean stopped = !state.queueOf(job).isStarted();
        assertThat(reason.equals(Obstacle.QUEUE_STOPPED.reason())).as(claim).isEqualTo(stopped);
        if (reason instanceof Reason.OverLimit) {
            assertThat(isOverLimit(job)).as(claim).isTrue();
            return;
        }
        assertThat(reason instanceof Reason.Never)
                .as(claim)
                .isEqualTo(!stopped && !calendar.hasRoomWhenIdleAndRepaired(job));
        assertThat(reason instanceof Reason.DelaysTopJob).as(claim).isEqualTo(calendar.hasRoomIfTopJobsAreIgnored(job));
        if (reason instanceof Reason.DelaysTopJob delay) {
            assertThat(calendar.couldClash(job, delay.topJob())).as(claim).isTrue();
            assertThat(delay.topJob()).isNotEqualTo(job.id());
        } else if (reason instanceof Reason.Insufficient lack) {
            long available = ((Quantity) lack.available()).amount();
            assertThat(available).as(claim).isLessThan(((Quantity) lack.requested()).amount());
            assertThat(possibleSums(job, lack)).as(claim).contains(available);
        }
    }

    /** What is free in the pool, or on each set of usable nodes. */
    private Set<Long> possibleSums(Job job, Reason.Insufficient lack) {
        ClusterState after = calendar.at(NOW);
        ToLongBiFunction<Resources, Resources> free =
                (offer, assigned) -> Math.max(0, offer.amount(lack.resource()) - assigned.amount(lack.resource()));
        if (lack.level() == Reason.Level.QUEUE) {
            return Set.of(free.applyAsLong(
                    after.queueOf(job).settings().resources(Queue.RESOURCES_AVAILABLE),
                    after.queueTally(job.queue()).assigned()));
        }
        if (lack.level() == Reason.Level.SERVER) {
            return Set.of(free.applyAsLong(
                    after.server().settings().resources(Server.RESOURCES_AVAILABLE),
                    after.serverTally().assigned()));
        }
        Set<Long> sums = new HashSet<>(Set.of(0L));
        after.nodes().filter(Node::takesJobs).forEach(node -> {
            long onNode = free.applyAsLong(
                    node.available(), after.nodeLoad(node.name()).assigned());
            sums.addAll(sums.stream().map(sum -> sum + onNode).toList());
        });
        return sums;
    }
}
