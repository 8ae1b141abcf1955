package org.partita.sched.plan;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.rule.ResumeCheck;
import org.partita.sched.order.Candidate;
import org.partita.sched.place.NodeAssignment;
import org.partita.sched.view.PassContext;

/** Resumes a suspended job whose resources the timeline shows as taken, by a reservation or by later jobs. */
final class ResumeStrategy implements StartStrategy {
    private final PassContext context;
    private final TentativePlan plan;
    private final SuspendedJobPlanner suspendedJobs;
    private final Preemptor preemptor;
    private final Set<String> hostsStartedOn = new HashSet<>();
    private int startsSeen;

    ResumeStrategy(PassContext context, TentativePlan plan, SuspendedJobPlanner suspendedJobs, Preemptor preemptor) {
        this.context = context;
        this.plan = plan;
        this.suspendedJobs = suspendedJobs;
        this.preemptor = preemptor;
    }

    @Override
    public Outcome tryToStart(Candidate candidate) {
        return Outcome.startedIf(resumeBesideReservation(candidate)
                || (suspendedJobs.mustReserveResources(candidate) && preemptor.resumeByPreempting(candidate)));
    }

    /** Resumes a job in the resources that a running reservation leaves unused. */
    private boolean resumeBesideReservation(Candidate candidate) {
        NodeAssignment ownNodes = candidate.requirements().resumeAssignment().orElse(null);
        if (ownNodes == null
                || context.state().reservations().running().isEmpty()
                || ResumeCheck.check(context.state(), candidate.job(), context.now())
                        .isPresent()) {
            return false;
        }
        // The check above does not see this pass's starts, so avoid their hosts. Those starts trigger another pass
        // anyway.
        for (; startsSeen < plan.starts().size(); startsSeen++) {
            hostsOf(plan.starts().get(startsSeen).nodes()).forEach(hostsStartedOn::add);
        }
        if (hostsOf(ownNodes.nodes()).anyMatch(hostsStartedOn::contains)) {
            return false;
        }
        plan.start(
                candidate,
                new TentativePlan.Fit(ownNodes, candidate.requirements().duration()),
                List.of());
        return true;
    }

    private Stream<String> hostsOf(List<String> nodes) {
        return nodes.stream()
                .flatMap(node -> context.state().node(node).stream())
                .map(Node::host);
    }
}
