package org.partita.server.machine;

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
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.Family;
import org.partita.core.limit.Quota;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Load;
import org.partita.core.state.Tally;
import org.partita.core.value.Resources;
import org.partita.server.machine.job.Consequences;

/** What must hold of the live state after every step, worked out from the jobs alone. */
public final class Invariants {
    private Invariants() {}

    /** Fails with every violation. */
    public static void check(ClusterState state) {
        List<String> violations = new ArrayList<>();
        state.jobs().forEach(job -> checkJob(state, job, violations));
        state.nodes().forEach(node -> checkNode(state, node, violations));
        checkTally("the server", state.serverTally(), state.jobs(), violations);
        state.queues()
                .forEach(queue -> checkTally(
                        queue.name(),
                        state.queueTally(queue.name()),
                        state.jobs().stream()
                                .filter(job -> job.queue().equals(queue.name()))
                                .toList(),
                        violations));
        assertThat(state.jobsAwaitingResumption())
                .containsExactlyElementsOf(
                        state.activeJobs().stream().filter(Job::awaitsRoom).toList());
        assertThat(state.projectAclEntries().toList())
                .isEqualTo(Stream.of(Kind.NODE, Kind.ACCESS)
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

    /** A limit may be lowered below what is in use, so it binds only the jobs that one step brought under it. */
    public static void checkLimitsKept(Collection<Job> before, ClusterState state) {
        for (Family family : List.of(Family.RUN, Family.QUEUED)) {
            Set<Long> counted = before.stream()
                    .filter(job -> counts(family, job))
                    .map(Job::id)
                    .collect(Collectors.toSet());
            assertThat(state.jobs().stream()
                            .filter(job -> counts(family, job) && !counted.contains(job.id()))
                            .flatMap(job ->
                                    state.quotas().of(family, job).stream().filter(quota -> quota.takenBy(job) > 0))
                            .filter(quota -> recount(state, quota) > quota.mostAmount()))
                    .as("broken limits")
                    .isEmpty();
        }
    }

    private static boolean counts(Family family, Job job) {
        return switch (family) {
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
        if (job.state() instanceof JobState.Begun
                && state.kin().membersOf(job.id()).isEmpty()) {
            violations.add("job " + job.id() + " waits for no member");
        }
        if (job.head().stream().anyMatch(head -> state.job(head).isEmpty())) {
            violations.add("job " + job.id() + " has outlived the job that it is a member of");
        }
        if (job.isArray() && job.isPending() != job.copies() > 0) {
            violations.add("array " + job.id() + " is in state " + job.state() + " with " + job.copies() + " to start");
        }
        if (!Consequences.areDue(state)
                && state.dependents().unmet(job).named().stream()
                        .anyMatch(each -> state.job(each.job()).isEmpty())) {
            violations.add("job " + job.id() + " depends on one that has gone");
        }
        Stream.of(Family.values())
                .flatMap(family -> state.quotas().of(family, job).stream())
                .filter(quota -> state.quotas().inUse(quota) != recount(state, quota))
                .forEach(quota -> violations.add(quota.setting() + " is miscounted"));
        parts(job)
                .filter(part -> state.node(part.node()).isEmpty())
                .forEach(part -> violations.add("job " + job.id() + " runs on unknown node " + part.node()));
    }

    private static void checkNode(ClusterState state, Node node, List<String> violations) {
        Function<Job, Stream<Placement.Part>> here =
                job -> parts(job).filter(part -> part.node().equals(node.name()));
        List<Placement.Part> parts = state.jobs().stream().flatMap(here).toList();
        Resources taken = parts.stream().map(Placement.Part::taken).reduce(Resources.NONE, Resources::plus);
        Load load = state.nodeLoad(node.name());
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

    private static void checkTally(String owner, Tally tally, Collection<Job> jobs, List<String> violations) {
        long cpus = jobs.stream()
                .flatMap(Invariants::parts)
                .mapToLong(part -> part.taken().amount(BuiltIn.NCPUS))
                .sum();
        if (tally.assigned().amount(BuiltIn.NCPUS) != cpus) {
            violations.add(owner + " miscounts its CPUs");
        }
        for (char letter = 'A'; letter <= 'Z'; letter++) {
            char state = letter;
            if (tally.inState(state)
                    != jobs.stream().filter(job -> job.letter() == state).count()) {
                violations.add(owner + " miscounts its jobs in state " + state);
            }
        }
    }

    /** A suspended job has only what it keeps, and no exclusion. */
    private static Stream<Placement.Part> parts(Job job) {
        return job.activeRun().stream().flatMap(run -> run.heldParts().stream());
    }
}
