package org.partita.server.job.command;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Actor;
import org.partita.core.state.DependencyIndex;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.Transaction;

/**
 * Binds a job to the jobs that its depend attribute names. The constructor makes every check and does not change the
 * state.
 */
public final class DependencyBinder {
    private final Transaction transaction;
    private final AuthenticatedCaller caller;
    private final ReferencedJobs referencedJobs;
    private final Map<Long, Job> changedOthers = new LinkedHashMap<>();
    private Job job;
    private @Nullable String failureReason;

    /** The job need not be stored yet. Its earlier blocking dependencies are replaced. */
    public DependencyBinder(
            Transaction transaction,
            AuthenticatedCaller caller,
            Job subject,
            Dependencies wanted,
            ReferencedJobs referencedJobs) {
        this.transaction = transaction;
        this.caller = caller;
        this.referencedJobs = referencedJobs;
        job = subject;
        Set<Dependency> own =
                new LinkedHashSet<>(subject.dependencies().withoutBlocking().named());
        Set<Long> runOnePeers = new LinkedHashSet<>();
        for (Dependency dependency : wanted.named()) {
            Job other = requireOtherJob(dependency.job());
            if (dependency.type().isBefore()) {
                addDependency(
                        requireModifiable(other),
                        new Dependency(dependency.type().mirrored(), subject.id()));
            } else if (isOpen(dependency, other)) {
                own.add(dependency);
                if (dependency.type() == Dependency.Type.RUNONE) {
                    runOnePeers.add(other.id());
                    other.dependencies().withoutBlocking().named().forEach(peer -> runOnePeers.add(peer.job()));
                }
            }
        }
        if (!canTakeDependencies(subject) && (!own.isEmpty() || wanted.unnamed() > 0 || failureReason != null)) {
            throw ErrorCode.BAD_STATE.because("a job that has started cannot wait for others");
        }
        job = subject.withDependencies(new Dependencies(List.copyOf(own), wanted.unnamed()), transaction.now());
        if (!runOnePeers.isEmpty() && failureReason == null) {
            joinRunOneSet(runOnePeers);
        }
        if (new DependencyCycleDetector(transaction.state(), job, changedOthers).hasCycle()) {
            throw ErrorCode.INVALID_REQUEST.because("the dependencies would form a cycle");
        }
    }

    public Job job() {
        return job;
    }

    /** Returns the job, followed by the other jobs that the binding changes. */
    List<Job> changedJobs() {
        return Stream.concat(Stream.of(job), changedOthers.values().stream()).toList();
    }

    /**
     * Stores the other changed jobs, and removes the job if a dependency has already failed. Call this once the job is
     * stored.
     */
    public void complete() {
        changedOthers.values().forEach(other -> transaction.put(other, ChangeAction.CHANGED, caller.actor()));
        if (failureReason != null) {
            RunCompletion.removeForFailedDependency(transaction, job, failureReason);
        }
    }

    /**
     * Updates a job whose dependencies have been decided: it is released if they are met, and removed if one has
     * failed.
     */
    static void resolveDependencies(Transaction transaction, Job job) {
        DependencyIndex dependencyIndex = transaction.state().dependents();
        Dependencies unmet = dependencyIndex.unmet(job);
        Job settled = job.withDependencies(unmet, transaction.now());
        Optional<Dependency> failed = unmet.named().stream()
                .filter(each -> dependencyIndex.resolutionOf(job.id(), each) == Dependency.Resolution.FAILED)
                .findFirst();
        if (failed.isEmpty()) {
            transaction.put(settled, unmet.isBlocking() ? ChangeAction.ADVANCED : ChangeAction.RELEASED, Actor.SERVER);
        } else if (job.hasStarted() && !job.isArray() && failed.get().type() == Dependency.Type.AFTERANY) {
            // The job was requeued only to make room for the other job, so it is released and not removed.
            transaction.put(
                    job.withDependencies(unmet.only(each -> !each.equals(failed.get())), transaction.now()),
                    ChangeAction.RELEASED,
                    Actor.SERVER);
        } else {
            RunCompletion.removeForFailedDependency(
                    transaction,
                    settled,
                    describeFailure(
                            failed.get(),
                            dependencyIndex.decidingJobId(
                                    job.id(),
                                    failed.get(),
                                    transaction.state().server().name())));
        }
    }

    private static String describeFailure(Dependency failed, String other) {
        return failed.type() == Dependency.Type.RUNONE
                ? "job " + other + " of its runone set has started"
                : "its dependency " + failed.type().text() + ":" + other + " can no longer be met";
    }

    private Job requireOtherJob(long id) {
        if (id == job.id() && transaction.state().job(id).isPresent()) {
            throw ErrorCode.INVALID_REQUEST.because("a job cannot depend on itself");
        }
        return changedOthers.containsKey(id)
                ? requireNonNull(changedOthers.get(id))
                : referencedJobs.require(transaction.state(), id);
    }

    private boolean isOpen(Dependency dependency, Job other) {
        Dependency.Resolution resolution = dependency.resolveAgainst(other);
        if (resolution == Dependency.Resolution.FAILED) {
            failureReason = describeFailure(
                    dependency,
                    JobIds.format(other, transaction.state().server().name()));
        }
        return resolution == Dependency.Resolution.OPEN;
    }

    private Job requireModifiable(Job other) {
        String id = JobIds.format(other, transaction.state().server().name());
        if (!caller.roleFor(other, transaction.roleOf(caller)).isAtLeast(Role.OWNER)) {
            throw ErrorCode.UNAUTHORIZED.because("job " + id + " is another user's");
        }
        if (!canTakeDependencies(other)) {
            throw ErrorCode.BAD_STATE.because("job " + id + " no longer waits");
        }
        return other;
    }

    private static boolean canTakeDependencies(Job job) {
        return job.isPending() && !(job.isArray() && job.hasStarted());
    }

    private void addDependency(Job other, Dependency dependency) {
        Dependencies more = other.dependencies().plus(dependency);
        InputLimit.DEPENDENCIES.check(more.named().size());
        changedOthers.put(other.id(), other.withDependencies(more, transaction.now()));
    }

    /** Each job of a runone set names all the others. */
    private void joinRunOneSet(Set<Long> runOnePeers) {
        job.dependencies().withoutBlocking().named().forEach(peer -> runOnePeers.add(peer.job()));
        runOnePeers.removeIf(id -> id == job.id() || transaction.state().job(id).isEmpty());
        InputLimit.RUNONE_JOBS.check(runOnePeers.size() + 1L);
        for (long peer : runOnePeers) {
            job = job.withDependencies(
                    job.dependencies().plus(new Dependency(Dependency.Type.RUNONE, peer)), transaction.now());
            Stream.concat(runOnePeers.stream().filter(id -> id != peer), Stream.of(job.id()))
                    .forEach(id -> addDependency(
                            requireModifiable(requireOtherJob(peer)), new Dependency(Dependency.Type.RUNONE, id)));
        }
    }
}
