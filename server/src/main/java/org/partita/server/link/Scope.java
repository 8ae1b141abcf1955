package org.partita.server.link;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Secrets;
import org.partita.core.cluster.Server;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Script;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.writer.Committed;

/** Which part of the cluster one scheduler sees, and what it has been sent of it. */
public final class Scope {
    private final String sched;
    private final String tree;
    private final Sight sight;
    private final Set<Long> jobsSent = new HashSet<>();
    private final Set<String> nodesSent = new HashSet<>();
    private final Set<String> hooksSent = new HashSet<>();

    Scope(ClusterState view, Sched sched) {
        this.sched = sched.name();
        tree = sched.tree();
        sight = Sight.of(view, sched);
    }

    /** All that a scheduler would be sent if it connected now. */
    public static List<Change> snapshot(ClusterState view, Sched sched) {
        return new Scope(view, sched).snapshot(view);
    }

    /** All that it sees, for a scope that has sent nothing yet. */
    List<Change> snapshot(ClusterState view) {

        Set<String> own = view.queues().filter(sight::serves).map(Queue::name).collect(Collectors.toSet());
        return translate(view, view.asChanges(job -> own.contains(job.queue()) || !job.isPending()));
    }

    List<Change> translate(ClusterState view, Stream<Change> changes) {
        List<Change> seen = new ArrayList<>();
        changes.forEach(change -> translate(view, change).ifPresent(seen::add));
        return seen;
    }

    /** Whether these changes move jobs in or out of view without touching the jobs, which takes a new snapshot. */
    boolean isOutdatedBy(ClusterState view, Sched now, List<Committed> changes) {
        return (changes.stream().map(Committed::change).anyMatch(Sight::mayDependOn)
                        && !sight.equals(Sight.of(view, now)))
                || changes.stream().anyMatch(change -> movesJobs(view, change));
    }

    /** Whether it hears which nodes are on offer. */
    boolean borrows() {
        return !sight.lenders().isEmpty();
    }

    /** What the scheduler should hear of a change, if anything. */
    private Optional<Change> translate(ClusterState view, Change change) {
        if (change instanceof Change.PutJob put) {
            long id = put.job().id();
            return track(jobsSent, id, sees(view, put.job()), change, new Change.RemoveJob(id));
        }
        if (change instanceof Change.RemoveJob remove) {
            return track(jobsSent, remove.id(), false, change, change);
        }
        if (change instanceof Change.Put put && put.object() instanceof Node node) {
            Change removal = new Change.Remove(Kind.NODE, node.name());
            return track(nodesSent, node.name(), sight.shows(node), change, removal);
        }
        if (change instanceof Change.Remove remove && remove.kind() == Kind.NODE) {
            return track(nodesSent, remove.name(), false, change, change);
        }
        if (change instanceof Change.Put put && put.object() instanceof Hook hook) {
            // It needs to know only of those that keep jobs from starting, and no program.
            Change bare = new Change.Put(new Hook(hook.name(), hook.settings(), Script.NONE));
            return track(
                    hooksSent,
                    hook.name(),
                    UnreadableMark.isMarked(hook),
                    bare,
                    new Change.Remove(Kind.HOOK, hook.name()));
        }
        if (change instanceof Change.Remove remove && remove.kind() == Kind.HOOK) {
            return track(hooksSent, remove.name(), false, change, change);
        }
        if (change instanceof Change.Put put && put.object() instanceof Server server) {
            return Optional.of(new Change.Put(Secrets.masked(server)));
        }
        return concerns(change) ? Optional.of(change) : Optional.empty();
    }

    private boolean concerns(Change change) {
        if (change instanceof Change.OfMeter) {
            return false;
        }
        if (change instanceof Change.PutAccount put) {
            return put.account().sched().equals(tree);
        }
        if (change instanceof Change.RemoveAccount remove) {
            return remove.sched().equals(tree);
        }
        return !(change instanceof Change.Put put && put.object() instanceof Sched other)
                || other.name().equals(sched);
    }

    private boolean sees(ClusterState view, Job job) {
        boolean own = view.queue(job.queue()).filter(sight::serves).isPresent();
        if (job.state() instanceof JobState.Active active) {
            return own
                    || job.members().parental()
                    || sight.countsOthers()
                    || active.run().sched().equals(tree)
                    || active.run().placement().parts().stream().anyMatch(part -> competesWith(view, part));
        }
        return own && job.state() instanceof JobState.Queued;
    }

    /** On a lender's node it competes only with other guests, since a node that its owners use is not on offer. */
    private boolean competesWith(ClusterState view, Placement.Part part) {
        return view.node(part.node())
                .filter(node -> part.lender() == null ? sight.plansOn(node) : sight.shows(node))
                .isPresent();
    }

    private boolean movesJobs(ClusterState view, Committed change) {
        if (!(change.change() instanceof Change.Put put)) {
            return false;
        }
        if (change.objectBefore() instanceof Queue before && put.object() instanceof Queue after) {
            return sight.serves(before) != sight.serves(after)
                    && view.queueTally(after.name()).total() > 0;
        }
        return change.objectBefore() instanceof Node before
                && put.object() instanceof Node after
                && (sight.plansOn(before) != sight.plansOn(after) || sight.shows(before) != sight.shows(after))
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
