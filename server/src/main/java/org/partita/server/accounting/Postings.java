package org.partita.server.accounting;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/** What is committed together with a change, and so exactly once. */
public record Postings(List<Stretch> stretches, @Nullable EndedRun ended) {
    public static final Postings NONE = new Postings(List.of(), null);

    /**
     * Compares a change with the state that it has yet to be applied to.
     *
     * @param givenUp how a run ended whose job the change requeues
     */
    public static Postings of(ClusterState state, Change change, @Nullable Outcome givenUp, long now) {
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
        boolean ran = before != null && isGoing(before);
        if (ran == isGoing(after)) {
            return ended == null ? NONE : new Postings(List.of(), ended);
        }
        long at = ended == null ? now : ended.outcome().finishedAt();
        return new Postings(
                ran ? Stretch.of(requireNonNull(before), partition, at, at) : Stretch.of(after, partition, at, null),
                ended);
    }

    private static boolean isGoing(Job job) {
        return job.activeRun().filter(run -> !run.isSuspended()).isPresent();
    }

    private static Outcome ownOutcome(Job job) {
        return job.state() instanceof JobState.Begun begun
                ? begun.own()
                : job.outcome().orElseThrow();
    }
}
