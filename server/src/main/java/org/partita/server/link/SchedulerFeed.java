package org.partita.server.link;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.SecretMasker;
import org.partita.core.cluster.Server;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Script;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.state.writer.CommittedChange;

/**
 * Filters the cluster's state and its changes for one scheduler, and remembers which jobs, nodes and hooks it has been
 * sent.
 */
public final class SchedulerFeed {
    private final String sched;
    private final String fairshareTreeName;
    private final SchedulerVisibility visibility;
    private final Set<Long> jobsSent = new HashSet<>();
    private final Set<String> nodesSent = new HashSet<>();
    private final Set<String> hooksSent = new HashSet<>();

    SchedulerFeed(ClusterState view, Sched sched) {
        this.sched = sched.name();
        fairshareTreeName = sched.fairshareTreeName();
        visibility = SchedulerVisibility.of(view, sched);
    }

    /** Returns everything that a scheduler would be sent if it connected now. */
    public static List<Change> snapshot(ClusterState view, Sched sched) {
        return new SchedulerFeed(view, sched).snapshot(view);
    }

    /** Returns everything that the scheduler sees. Call this only on a feed that has sent nothing yet. */
    List<Change> snapshot(ClusterState view) {

        Set<String> own =
                view.queues().filter(visibility::serves).map(Queue::name).collect(Collectors.toSet());
        return filter(view, view.asChanges(job -> own.contains(job.queue()) || !job.isPending()));
    }

    List<Change> filter(ClusterState view, Stream<Change> changes) {
        List<Change> seen = new ArrayList<>();
        changes.forEach(change -> filter(view, change).ifPresent(seen::add));
        return seen;
    }

    /**
     * Returns whether these changes move jobs into or out of view without changing the jobs themselves, which requires
     * a new snapshot.
     */
    boolean needsSnapshot(ClusterState view, Sched now, List<CommittedChange> changes) {
        return (changes.stream().map(CommittedChange::change).anyMatch(SchedulerVisibility::mayBeAffectedBy)
                        && !visibility.equals(SchedulerVisibility.of(view, now)))
                || changes.stream().anyMatch(change -> changesJobVisibility(view, change));
    }

    /** Returns whether the scheduler can borrow nodes, and so is sent the loan offers. */
    boolean canBorrow() {
        return !visibility.lenders().isEmpty();
    }

    /** Returns the change as the scheduler should receive it, or empty if it is not relevant. */
    private Optional<Change> filter(ClusterState view, Change change) {
        if (change instanceof Change.PutJob put) {
            long id = put.job().id();
            return track(jobsSent, id, isVisible(view, put.job()), change, new Change.RemoveJob(id));
        }
        if (change instanceof Change.RemoveJob remove) {
            return track(jobsSent, remove.id(), false, change, change);
        }
        if (change instanceof Change.PutObject putObject && putObject.object() instanceof Node node) {
            Change removal = new Change.RemoveObject(ObjectKind.NODE, node.name());
            return track(nodesSent, node.name(), visibility.isVisible(node), change, removal);
        }
        if (change instanceof Change.RemoveObject removeObject && removeObject.kind() == ObjectKind.NODE) {
            return track(nodesSent, removeObject.name(), false, change, change);
        }
        if (change instanceof Change.PutObject putObject && putObject.object() instanceof Hook hook) {
            // A scheduler needs only the unreadable hooks, which keep jobs from starting, and never a hook's program.
            Change bare = new Change.PutObject(new Hook(hook.name(), hook.settings(), Script.NONE));
            return track(
                    hooksSent,
                    hook.name(),
                    UnreadableMark.isMarked(hook),
                    bare,
                    new Change.RemoveObject(ObjectKind.HOOK, hook.name()));
        }
        if (change instanceof Change.RemoveObject removeObject && removeObject.kind() == ObjectKind.HOOK) {
            return track(hooksSent, removeObject.name(), false, change, change);
        }
        if (change instanceof Change.PutObject putObject && putObject.object() instanceof Server server) {
            return Optional.of(new Change.PutObject(SecretMasker.masked(server)));
        }
        return isRelevant(change) ? Optional.of(change) : Optional.empty();
    }

    private boolean isRelevant(Change change) {
        if (change instanceof Change.OfReportData) {
            return false;
        }
        if (change instanceof Change.PutAccount put) {
            return put.account().sched().equals(fairshareTreeName);
        }
        if (change instanceof Change.RemoveAccount remove) {
            return remove.sched().equals(fairshareTreeName);
        }
        return !(change instanceof Change.PutObject putObject && putObject.object() instanceof Sched other)
                || other.name().equals(sched);
    }

    private boolean isVisible(ClusterState view, Job job) {
        boolean own = view.queue(job.queue()).filter(visibility::serves).isPresent();
        if (job.state() instanceof JobState.Active active) {
            return own
                    || job.members().parental()
                    || visibility.seesAllRunningJobs()
                    || active.run().sched().equals(fairshareTreeName)
                    || active.run().placement().parts().stream().anyMatch(part -> competesWith(view, part));
        }
        return own && job.state() instanceof JobState.Queued;
    }

    /**
     * On a lender's node the scheduler competes only with other guests, because a node that its owners use is not on
     * offer.
     */
    private boolean competesWith(ClusterState view, Placement.Part part) {
        return view.node(part.node())
                .filter(node -> part.lender() == null ? visibility.plansOn(node) : visibility.isVisible(node))
                .isPresent();
    }

    private boolean changesJobVisibility(ClusterState view, CommittedChange change) {
        if (!(change.change() instanceof Change.PutObject putObject)) {
            return false;
        }
        if (change.objectBefore() instanceof Queue before && putObject.object() instanceof Queue after) {
            return visibility.serves(before) != visibility.serves(after)
                    && view.queueTotals(after.name()).total() > 0;
        }
        return change.objectBefore() instanceof Node before
                && putObject.object() instanceof Node after
                && (visibility.plansOn(before) != visibility.plansOn(after)
                        || visibility.isVisible(before) != visibility.isVisible(after))
                && !view.nodeLoad(after.name()).isIdle();
    }

    private static <K> Optional<Change> track(Set<K> sent, K key, boolean visible, Change put, Change removal) {
        if (visible) {
            sent.add(key);
            return Optional.of(put);
        }
        return sent.remove(key) ? Optional.of(removal) : Optional.empty();
    }
}
