package org.partita.server.writer;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Entry;

/**
 * An entry that is durable and in the read view.
 *
 * @param jobBefore the job that it replaced, if it is about a job that was live
 * @param objectBefore the object that it replaced, if it is about one that existed
 */
public record Committed(
        Entry entry, @Nullable Job jobBefore, @Nullable Configured objectBefore) {
    /** Applies an entry to a view, and notes what it replaced. */
    static Committed applying(Entry entry, ClusterState view) {
        Change change = entry.change();
        Optional<Job> job = Optional.empty();
        Optional<Configured> object = Optional.empty();
        if (change instanceof Change.PutJob put) {
            job = view.job(put.job().id());
        } else if (change instanceof Change.RemoveJob remove) {
            job = view.job(remove.id());
        } else if (change instanceof Change.Put put) {
            object = view.find(put.object().kind(), put.object().name());
        } else if (change instanceof Change.Remove remove) {
            object = view.find(remove.kind(), remove.name());
        }
        view.apply(change);
        return new Committed(entry, job.orElse(null), object.orElse(null));
    }

    public Change change() {
        return entry.change();
    }

    /** The node that it puts or removes. */
    public Optional<String> nodeName() {
        if (!change().isOf(Kind.NODE)) {
            return Optional.empty();
        }
        return Optional.of(
                change() instanceof Change.Put put ? put.object().name() : ((Change.Remove) change()).name());
    }

    /** The nodes that its job was on, or is on now. */
    public Stream<String> nodesOfRun() {
        return Stream.concat(Stream.ofNullable(jobBefore), jobAfter().stream())
                .flatMap(job -> job.activeRun().stream())
                .flatMap(run -> run.placement().nodes());
    }

    public Optional<Job> jobAfter() {
        return change() instanceof Change.PutJob put ? Optional.of(put.job()) : Optional.empty();
    }
}
