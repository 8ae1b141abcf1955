package org.partita.server.accounting;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Run;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/**
 * What is committed together with a change, and so exactly once.
 *
 * @param lines those of the accounting log, without their time
 */
public record Postings(List<Stretch> stretches, @Nullable EndedRun ended, List<String> lines) {
    public static final Postings NONE = new Postings(List.of(), null, List.of());

    /**
     * Compares a change with the state that it has yet to be applied to.
     *
     * @param givenUp how a run ended whose job the change requeues
     */
    public static Postings of(ClusterState state, Change change, @Nullable Outcome givenUp, String actor, long now) {
        if (change instanceof Change.PutReservation put) {
            Reservation before = state.reservations().find(put.number()).orElse(null);
            return new Postings(
                    List.of(), null, ReservationLines.of(state.server().name(), before, put.reservation(), actor));
        }
        if (!(change instanceof Change.PutJob put)) {
            return NONE;
        }
        Job after = put.job();
        Job before = state.job(after.id()).orElse(null);
        String partition = state.queue(after.queue()).map(Queue::partition).orElse(Partition.DEFAULT);
        EndedRun ended = before != null
                        && before.activeRun().isPresent()
                        && after.activeRun().isEmpty()
                ? new EndedRun(
                        before,
                        partition,
                        givenUp == null ? ownOutcome(after) : givenUp,
                        after.isPending(),
                        after.comment())
                : null;
        List<Stretch> stretches = stretches(
                state,
                before,
                after,
                partition,
                ended == null ? now : ended.outcome().finishedAt());
        return new Postings(
                ended == null
                        ? stretches
                        : Stream.concat(stretches.stream(), Stretch.computedInWaits(state, ended).stream())
                                .toList(),
                ended,
                new JobLines(state.server().name(), before, after).lines(ended));
    }

    private static List<Stretch> stretches(
            ClusterState state, @Nullable Job before, Job after, String partition, long at) {
        if (Stretch.phaseOf(before).equals(Stretch.phaseOf(after))) {
            return before == null ? List.of() : lessFrozenTime(state, before, after, partition);
        }
        List<Stretch> stretches =
                new ArrayList<>(before == null ? List.of() : Stretch.of(state, before, partition, at, at));
        stretches.addAll(Stretch.of(state, after, partition, at, null));
        return stretches;
    }

    /** Frozen time is known only afterwards. It comes off the end of the last running stretches, and a job that runs begins new ones. */
    private static List<Stretch> lessFrozenTime(ClusterState state, Job before, Job after, String partition) {
        Run earlier = before.activeRun().orElse(null);
        Run run = after.activeRun().orElse(null);
        Run.Freeze freeze = run == null ? null : run.freeze();
        if (earlier == null
                || run == null
                || freeze == null
                || freeze.equals(earlier.freeze())
                || run.pausedSeconds() == earlier.pausedSeconds()) {
            return List.of();
        }
        long frozenAt = run.runningUntil(freeze.asOf()) - (run.pausedSeconds() - earlier.pausedSeconds());
        List<Stretch> stretches = new ArrayList<>(Stretch.lastRunning(state, before, partition, frozenAt));
        if (!run.isSuspended()) {
            stretches.addAll(Stretch.of(state, after, partition, freeze.asOf(), null));
        }
        return stretches;
    }

    private static Outcome ownOutcome(Job job) {
        return job.state() instanceof JobState.Begun begun
                ? begun.own()
                : job.outcome().orElseThrow();
    }
}
