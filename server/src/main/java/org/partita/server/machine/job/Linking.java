package org.partita.server.machine.job;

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
import org.partita.core.error.Limit;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Dependents;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Ties a job to those that its depend names. Making one checks everything and changes nothing. */
public final class Linking {
    private final Step step;
    private final Caller caller;
    private final Relatives relatives;
    private final Map<Long, Job> others = new LinkedHashMap<>();
    private Job job;
    private @Nullable String doom;

    /** The job need not be stored yet. What it waited for before is replaced. */
    public Linking(Step step, Caller caller, Job subject, Dependencies wanted, Relatives relatives) {
        this.step = step;
        this.caller = caller;
        this.relatives = relatives;
        job = subject;
        Set<Dependency> own =
                new LinkedHashSet<>(subject.dependencies().waived().named());
        Set<Long> rivals = new LinkedHashSet<>();
        for (Dependency dependency : wanted.named()) {
            Job other = other(dependency.job());
            if (dependency.type().isBefore()) {
                await(controlled(other), new Dependency(dependency.type().mirrored(), subject.id()));
            } else if (isOpen(dependency, other)) {
                own.add(dependency);
                if (dependency.type() == Dependency.Type.RUNONE) {
                    rivals.add(other.id());
                    other.dependencies().waived().named().forEach(rival -> rivals.add(rival.job()));
                }
            }
        }
        if (!waits(subject) && (!own.isEmpty() || wanted.unnamed() > 0 || doom != null)) {
            throw ErrorCode.BAD_STATE.because("a job that has started cannot wait for others");
        }
        job = subject.withDependencies(new Dependencies(List.copyOf(own), wanted.unnamed()), step.now());
        if (!rivals.isEmpty() && doom == null) {
            joinRivals(rivals);
        }
        if (new DependencyCycles(step.state(), job, others).exist()) {
            throw ErrorCode.INVALID_REQUEST.because("the dependencies would form a cycle");
        }
    }

    public Job job() {
        return job;
    }

    /** The job, and then the others that it changes. */
    List<Job> jobs() {
        return Stream.concat(Stream.of(job), others.values().stream()).toList();
    }

    /** Call this once the job is stored. */
    public void complete() {
        others.values().forEach(other -> step.put(other, Action.CHANGED, caller.text()));
        if (doom != null) {
            Endings.drop(step, job, doom);
        }
    }

    /** Lets a job whose dependencies have been decided go on, or ends it. */
    static void settle(Step step, Job job) {
        Dependents dependents = step.state().dependents();
        Dependencies unmet = dependents.unmet(job);
        Job settled = job.withDependencies(unmet, step.now());
        Optional<Dependency> failed = unmet.named().stream()
                .filter(each -> dependents.verdict(job.id(), each) == Dependency.Verdict.FAILED)
                .findFirst();
        if (failed.isEmpty()) {
            step.put(settled, unmet.areBlocking() ? Action.ADVANCED : Action.RELEASED, Entry.SERVER);
        } else if (job.hasStarted() && !job.isArray() && failed.get().type() == Dependency.Type.AFTERANY) {
            // It only made way for the other.
            step.put(
                    job.withDependencies(unmet.only(each -> !each.equals(failed.get())), step.now()),
                    Action.RELEASED,
                    Entry.SERVER);
        } else {
            Endings.drop(
                    step,
                    settled,
                    why(
                            failed.get(),
                            dependents.decider(
                                    job.id(),
                                    failed.get(),
                                    step.state().server().name())));
        }
    }

    private static String why(Dependency failed, String other) {
        return failed.type() == Dependency.Type.RUNONE
                ? "job " + other + " of its runone set has started"
                : "its dependency " + failed.type().text() + ":" + other + " can no longer be met";
    }

    private Job other(long id) {
        if (id == job.id() && step.state().job(id).isPresent()) {
            throw ErrorCode.INVALID_REQUEST.because("a job cannot depend on itself");
        }
        return others.containsKey(id) ? requireNonNull(others.get(id)) : relatives.require(step.state(), id);
    }

    private boolean isOpen(Dependency dependency, Job other) {
        Dependency.Verdict verdict = dependency.verdictOn(other);
        if (verdict == Dependency.Verdict.FAILED) {
            doom = why(dependency, JobIds.format(other, step.state().server().name()));
        }
        return verdict == Dependency.Verdict.OPEN;
    }

    private Job controlled(Job other) {
        String id = JobIds.format(other, step.state().server().name());
        if (!caller.roleFor(other, step.role(caller)).covers(Role.OWNER)) {
            throw ErrorCode.UNAUTHORIZED.because("job " + id + " is another user's");
        }
        if (!waits(other)) {
            throw ErrorCode.BAD_STATE.because("job " + id + " no longer waits");
        }
        return other;
    }

    private static boolean waits(Job job) {
        return job.isPending() && !(job.isArray() && job.hasStarted());
    }

    private void await(Job other, Dependency dependency) {
        Dependencies more = other.dependencies().plus(dependency);
        Limit.DEPENDENCIES.check(more.named().size());
        others.put(other.id(), other.withDependencies(more, step.now()));
    }

    /** Each of a set names all the others. */
    private void joinRivals(Set<Long> rivals) {
        job.dependencies().waived().named().forEach(rival -> rivals.add(rival.job()));
        rivals.removeIf(id -> id == job.id() || step.state().job(id).isEmpty());
        Limit.RIVALS.check(rivals.size() + 1L);
        for (long rival : rivals) {
            job = job.withDependencies(
                    job.dependencies().plus(new Dependency(Dependency.Type.RUNONE, rival)), step.now());
            Stream.concat(rivals.stream().filter(id -> id != rival), Stream.of(job.id()))
                    .forEach(id -> await(controlled(other(rival)), new Dependency(Dependency.Type.RUNONE, id)));
        }
    }
}
