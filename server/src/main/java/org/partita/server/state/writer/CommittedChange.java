package org.partita.server.state.writer;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.core.state.MutableClusterState;
import org.partita.server.state.ChangeEntry;

/**
 * A change that is durable and has been applied to the read view.
 *
 * @param jobBefore the job that it replaced, if it is about a job that was live
 * @param objectBefore the object that it replaced, if it is about one that existed
 */
public record CommittedChange(
        ChangeEntry entry,
        @Nullable Job jobBefore,
        @Nullable ConfigObject objectBefore) {
    /** Applies an entry to a view, and records what it replaced. */
    static CommittedChange applyToView(ChangeEntry entry, MutableClusterState view) {
        Change change = entry.change();
        Optional<Job> job = Optional.empty();
        Optional<ConfigObject> object = Optional.empty();
        if (change instanceof Change.PutJob put) {
            job = view.job(put.job().id());
        } else if (change instanceof Change.RemoveJob remove) {
            job = view.job(remove.id());
        } else if (change instanceof Change.PutObject putObject) {
            object = view.find(putObject.object().kind(), putObject.object().name());
        } else if (change instanceof Change.RemoveObject removeObject) {
            object = view.find(removeObject.kind(), removeObject.name());
        }
        view.apply(change);
        return new CommittedChange(entry, job.orElse(null), object.orElse(null));
    }

    public Change change() {
        return entry.change();
    }

    /** Returns the name of the node that this change stores or removes. */
    public Optional<String> nodeName() {
        if (!change().isOf(ObjectKind.NODE)) {
            return Optional.empty();
        }
        return Optional.of(
                change() instanceof Change.PutObject putObject
                        ? putObject.object().name()
                        : ((Change.RemoveObject) change()).name());
    }

    /** Returns the nodes that the changed job was running on, or is running on now. */
    public Stream<String> nodesOfRun() {
        return Stream.concat(Stream.ofNullable(jobBefore), jobAfter().stream())
                .flatMap(job -> job.activeRun().stream())
                .flatMap(run -> run.placement().nodes());
    }

    public Optional<Job> jobAfter() {
        return change() instanceof Change.PutJob put ? Optional.of(put.job()) : Optional.empty();
    }
}
