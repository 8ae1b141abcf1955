package org.partita.sched.view;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.cluster.LendingSettings;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.ChargeRule;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.state.ClusterState;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.policy.SchedulingPolicy;
import org.partita.sched.timeline.GuestJob;
import org.partita.sched.timeline.ResourceClaims;
import org.partita.sched.timeline.Timeline;

/**
 * The input of a pass.
 *
 * @param classQueues the classes of waiting jobs that this scheduler serves
 * @param lastStartByQueue for each queue, a number that is higher the more recently one of its jobs started
 * @param arrayInterleaving each array's position since its last start
 * @param stableUntil when the passing of time alone next changes what can start; Long.MAX_VALUE if never
 */
public record PassContext(
        ClusterState state,
        Sched sched,
        SchedulingPolicy policy,
        Timeline timeline,
        RequirementsResolver resolver,
        List<JobClassQueue> classQueues,
        Map<String, Long> lastStartByQueue,
        ArrayInterleaving arrayInterleaving,
        long now,
        long stableUntil) {

    /** Returns how many jobs are waiting. */
    public int waitingCount() {
        return classQueues.stream().mapToInt(JobClassQueue::size).sum();
    }

    /** What a job would be charged on these nodes. A suspended job keeps the charge that it started with. */
    public ChargeBasis chargeOn(Job job, List<String> nodes) {
        return job.activeRun()
                .map(Run::placement)
                .orElseGet(() -> ChargeRule.forJob(
                        state, job, NodeFit.placeChunks(state, EffectiveRequest.of(state, job), nodes)))
                .chargeBasis();
    }

    /** The jobs that have borrowed this scheduler's nodes. */
    public List<GuestJob> guests() {
        return timeline.guests().stream()
                .filter(guest -> lenders(guest).findAny().isPresent())
                .toList();
    }

    /**
     * Returns the most seconds from a guest's recall until it has gone, including one second for the server's own
     * clock.
     */
    public long recallNoticeSeconds(GuestJob guest) {
        return graceSeconds(guest) + LendingSettings.KILL_DELAY_SECONDS + 1;
    }

    /**
     * Returns a realistic start for a time slot. Its window assumes that guests leave and nodes power on at once, but
     * both take time.
     */
    public long expectedStart(EarliestFit.TimeSlot timeSlot) {
        ResourceClaims claims = timeSlot.assignment().claims();
        long wakeSeconds = state.server().powerSavingSettings().wakeSeconds();
        LongStream wakings = claims.poweredOffSlots()
                .mapToLong(nodeSlot ->
                        state.node(nodeSlot.node().name()).orElseThrow().power().awakeBy(now, wakeSeconds));
        return LongStream.concat(claims.guests().mapToLong(this::evictionTime), wakings)
                .reduce(timeSlot.window().from(), Math::max);
    }

    /** Returns when a guest is told to end, assuming that it is recalled no later than now. */
    private long evictionTime(GuestJob guest) {
        return Math.min(
                guest.endsAt(),
                Objects.requireNonNullElse(
                        guest.job().activeRun().orElseThrow().recalledUntil(), now + graceSeconds(guest)));
    }

    private long graceSeconds(GuestJob guest) {
        return lenders(guest)
                .mapToLong(partition -> state.lending(partition).graceSeconds())
                .min()
                .orElse(0);
    }

    private Stream<String> lenders(GuestJob guest) {
        return guest.nodeSlots().stream()
                .map(nodeSlot -> nodeSlot.node().partition())
                .filter(sched.partitions()::contains);
    }
}
