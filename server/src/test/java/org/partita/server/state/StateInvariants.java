package org.partita.server.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.access.NodeAcl;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.state.JobTotals;
import org.partita.core.state.NodeLoad;
import org.partita.core.value.Resources;
import org.partita.server.job.command.CascadingChanges;

/** Checks the invariants of the live state after every transaction, by recomputing its counts from the jobs alone. */
public final class StateInvariants {
    private StateInvariants() {}

    /** Fails with a list of all violations. */
    public static void check(ClusterState state) {
        List<String> violations = new ArrayList<>();
        state.jobs().forEach(job -> checkJob(state, job, violations));
        state.nodes().forEach(node -> checkNode(state, node, violations));
        checkTally("the server", state.serverTotals(), state.jobs(), violations);
        state.queues()
                .forEach(queue -> checkTally(
                        queue.name(),
                        state.queueTotals(queue.name()),
                        state.jobs().stream()
                                .filter(job -> job.queue().equals(queue.name()))
                                .toList(),
                        violations));
        assertThat(state.jobsAwaitingResumption())
                .containsExactlyElementsOf(
                        state.activeJobs().stream().filter(Job::needsScheduling).toList());
        assertThat(state.projectAclEntries().toList())
                .isEqualTo(Stream.of(ObjectKind.NODE, ObjectKind.ACCESS)
                        .flatMap(kind -> state.all(kind).stream())
                        .flatMap(object -> object.settings().list(NodeAcl.PROJECTS).stream())
                        .distinct()
                        .sorted()
                        .toList());
        List<String> served = state.scheds()
                .filter(sched -> sched.splitQueues().isEmpty())
                .flatMap(sched -> sched.partitions().stream())
                .toList();
        state.queues()
                .filter(queue -> state.scheds()
                                .filter(sched -> sched.serves(queue))
                                .count()
                        != state.schedOf(queue.partition()).filter(sched -> !queue.is(Queue.Type.ROUTE)).stream()
                                .count())
                .forEach(queue -> violations.add("queue " + queue.name() + " has a scheduler too many or too few"));
        if (new HashSet<>(served).size() < served.size()) {
            violations.add("a partition has two schedulers: " + served);
        }
        assertThat(violations).as("violated invariants").isEmpty();
    }

    /**
     * A limit may be lowered below what is in use, so it is checked only for the jobs that the last transaction brought
     * under it.
     */
    public static void checkLimitsRespected(Collection<Job> before, ClusterState state) {
        for (LimitKind limitKind : List.of(LimitKind.RUN, LimitKind.QUEUED)) {
            Set<Long> counted = before.stream()
                    .filter(job -> counts(limitKind, job))
                    .map(Job::id)
                    .collect(Collectors.toSet());
            assertThat(state.jobs().stream()
                            .filter(job -> counts(limitKind, job) && !counted.contains(job.id()))
                            .flatMap(job -> state.quotas().applyingTo(limitKind, job).stream()
                                    .filter(quota -> quota.takenBy(job) > 0))
                            .filter(quota -> recount(state, quota) > quota.maxAmount()))
                    .as("broken limits")
                    .isEmpty();
        }
    }

    private static boolean counts(LimitKind limitKind, Job job) {
        return switch (limitKind) {
            case RUN, RUN_SOFT -> job.activeRun().isPresent() && !isSuspended(job);
            case QUEUED -> true;
            case THRESHOLD -> job.activeRun().isEmpty();
        };
    }

    private static long recount(ClusterState state, Quota quota) {
        return state.jobs().stream()
                .filter(job -> counts(quota.family(), job) && state.quotas().covers(quota, job))
                .mapToLong(quota::takenBy)
                .sum();
    }

    private static boolean isSuspended(Job job) {
        return job.activeRun().filter(Run::isSuspended).isPresent();
    }

    private static void checkJob(ClusterState state, Job job, List<String> violations) {
        if (state.queue(job.queue())
                .filter(queue -> job.isPending() || queue.is(Queue.Type.EXECUTION))
                .isEmpty()) {
            violations.add("job " + job.id() + " is in no execution queue");
        }
        if (job.isPending() && job.allHolds().isEmpty() == job.state() instanceof JobState.Held) {
            violations.add("job " + job.id() + " is in state " + job.state() + " with holds " + job.holds());
        }
        if (job.state() instanceof JobState.Running
                && isSuspended(job) != (job.state().letter() == 'S')) {
            violations.add("job " + job.id() + " shows " + job.state().letter() + " in state " + job.state());
        }
        if (job.state() instanceof JobState.AwaitingChildren
                && state.childIndex().childrenOf(job.id()).isEmpty()) {
            violations.add("job " + job.id() + " waits for no member");
        }
        if (job.parentOrArrayId().stream().anyMatch(head -> state.job(head).isEmpty())) {
            violations.add("job " + job.id() + " has outlived the job that it is a member of");
        }
        if (job.isArray() && job.isPending() != job.instanceCount() > 0) {
            violations.add(
                    "array " + job.id() + " is in state " + job.state() + " with " + job.instanceCount() + " to start");
        }
        if (!CascadingChanges.arePending(state)
                && state.dependents().unmet(job).named().stream()
                        .anyMatch(each -> state.job(each.job()).isEmpty())) {
            violations.add("job " + job.id() + " depends on one that has gone");
        }
        Stream.of(LimitKind.values())
                .flatMap(limitKind -> state.quotas().applyingTo(limitKind, job).stream())
                .filter(quota -> state.quotas().inUse(quota) != recount(state, quota))
                .forEach(quota -> violations.add(quota.settingText() + " is miscounted"));
        parts(job)
                .filter(part -> state.node(part.node()).isEmpty())
                .forEach(part -> violations.add("job " + job.id() + " runs on unknown node " + part.node()));
    }

    private static void checkNode(ClusterState state, Node node, List<String> violations) {
        Function<Job, Stream<Placement.Part>> here =
                job -> parts(job).filter(part -> part.node().equals(node.name()));
        List<Placement.Part> parts = state.jobs().stream().flatMap(here).toList();
        Resources taken = parts.stream().map(Placement.Part::taken).reduce(Resources.NONE, Resources::plus);
        NodeLoad load = state.nodeLoad(node.name());
        for (String resource : taken.plus(load.assigned()).values().keySet()) {
            if (taken.amount(resource) > node.available().amount(resource)) {
                violations.add(node.name() + " is oversubscribed in " + resource);
            }
            if (taken.amount(resource) != load.assigned().amount(resource)) {
                violations.add(node.name() + " miscounts " + resource);
            }
        }
        long jobs = state.jobs().stream()
                .filter(job -> !isSuspended(job) && here.apply(job).findAny().isPresent())
                .count();
        if (jobs > 1 && parts.stream().anyMatch(part -> part.exclusion() != Placement.Exclusion.NONE)) {
            violations.add(node.name() + " is shared with an exclusive job");
        }
    }

    private static void checkTally(String owner, JobTotals jobTotals, Collection<Job> jobs, List<String> violations) {
        long cpus = jobs.stream()
                .flatMap(StateInvariants::parts)
                .mapToLong(part -> part.taken().amount(BuiltInResources.NCPUS))
                .sum();
        if (jobTotals.assigned().amount(BuiltInResources.NCPUS) != cpus) {
            violations.add(owner + " miscounts its CPUs");
        }
        for (char letter = 'A'; letter <= 'Z'; letter++) {
            char state = letter;
            if (jobTotals.inState(state)
                    != jobs.stream().filter(job -> job.stateLetter() == state).count()) {
                violations.add(owner + " miscounts its jobs in state " + state);
            }
        }
    }

    /** A suspended job counts only with the resources that it retains, and without exclusive use of its nodes. */
    private static Stream<Placement.Part> parts(Job job) {
        return job.activeRun().stream().flatMap(run -> run.retainedParts().stream());
    }
}
