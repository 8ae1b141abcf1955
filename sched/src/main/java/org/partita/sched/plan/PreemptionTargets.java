package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.error.Refusal;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.policy.PreemptTarget;
import org.partita.core.proposal.Preemption;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.TextList;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.PreemptionLevel;
import org.partita.sched.order.PreemptionLevelResolver;
import org.partita.sched.policy.SchedulingPolicy;
import org.partita.sched.timeline.ResourceClaims;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.TimelineSpan;
import org.partita.sched.view.PassContext;

/** The started jobs of a scheduler that could be preempted in one pass. */
final class PreemptionTargets {
    private static final Comparator<Job> OLDEST_FIRST = Comparator.<Job>comparingLong(
                    job -> job.activeRun().orElseThrow().startedAt())
            .thenComparingLong(Job::id);

    private final PassContext context;
    private final PreemptionLevelResolver levels;
    private final Predicate<Job> isPreempted;
    private final SchedulingPolicy.Preemption policy;
    private final List<PreemptionTarget> all = new ArrayList<>();
    /**
     * Maps a job id to the target that ends the job, for use when the resources that it keeps on suspension are needed.
     */
    private final Map<Long, PreemptionTarget> endingTargets = new HashMap<>();

    /** The predicate matches the jobs that this pass has already preempted. */
    PreemptionTargets(PassContext context, PreemptionLevelResolver levels, Predicate<Job> isPreempted) {
        this.isPreempted = isPreempted;
        this.context = context;
        this.levels = levels;
        policy = context.policy().preemption();
        for (Job job : context.state().activeJobs()) {
            if ((!job.isSuspended() || Preemption.isPreempted(job))
                    && context.state().reservations().ofQueue(job.queue()).isEmpty()
                    && context.state()
                            .queue(job.queue())
                            .filter(context.sched()::serves)
                            .isPresent()) {
                add(job);
            }
        }
        context.guests()
                .forEach(guest -> all.add(
                        new PreemptionTarget(guest.job(), PreemptMethod.REQUEUE, guest.span(), null, null, true)));
        Comparator<PreemptionTarget> oldestFirst = Comparator.comparing(PreemptionTarget::job, OLDEST_FIRST);
        all.sort(policy.newestFirst() ? oldestFirst.reversed() : oldestFirst);
    }

    /** Whether ending jobs would free more than suspending them. */
    boolean canFreeMoreByEnding() {
        return !endingTargets.isEmpty();
    }

    /**
     * Returns the targets that a job may preempt, the lowest level first and then by preempt_sort.
     *
     * @param ending whether the jobs that keep resources on suspension get their next preemption method
     */
    List<PreemptionTarget> eligibleFor(Candidate candidate, boolean ending) {
        record Ranked(PreemptionTarget target, PreemptionLevel level) {}
        Predicate<Job> wanted = preemptTargetsFilter(candidate.job());
        return all.stream()
                .filter(target -> !isPreempted.test(target.job()))
                .map(target -> ending && !target.guest() ? endingTargetFor(candidate.job(), target) : target)
                .filter(target -> target.endsRun() || !target.job().isSuspended())
                .filter(target ->
                        target.guest() || (wanted.test(target.job()) && !wouldEndOlderTree(candidate.job(), target)))
                .map(target -> new Ranked(target, levels.ofRunning(target.job())))
                .filter(ranked -> ranked.target().guest() || candidate.level().isAbove(ranked.level()))
                .sorted(Comparator.comparing(Ranked::level).reversed())
                .map(Ranked::target)
                .toList();
    }

    /** Returns the root of the job's tree, or empty if it is neither a parent nor a child. */
    static OptionalLong treeRootOf(Job job) {
        return job.isInTree() || job.members().parental() ? OptionalLong.of(job.rootId()) : OptionalLong.empty();
    }

    private PreemptionTarget endingTargetFor(Job preemptor, PreemptionTarget mild) {
        PreemptionTarget ending = endingTargets.get(mild.job().id());
        return ending == null || wouldEndOlderTree(preemptor, ending) ? mild : ending;
    }

    private void add(Job job) {
        List<PreemptMethod> methods = methods(job);
        if (methods.isEmpty()) {
            return;
        }
        PreemptionTarget first =
                job.isSuspended() ? target(context, job, PreemptMethod.SUSPEND) : target(context, job, methods.get(0));
        all.add(first);
        if (first.spanAfter() != null && !first.spanAfter().claims().isEmpty()) {
            methods.stream()
                    .filter(method -> method != PreemptMethod.SUSPEND)
                    .findFirst()
                    .ifPresent(method -> endingTargets.put(
                            job.id(), new PreemptionTarget(job, method, first.span(), null, first, false)));
        }
    }

    /**
     * Ending a parent also ends its children, so without this rule two trees, or two branches, could preempt each other
     * for ever (a livelock).
     */
    private static boolean wouldEndOlderTree(Job preemptor, PreemptionTarget target) {
        return target.endsRun()
                && !target.isLeaving()
                && target.job().members().parental()
                && treeRootOf(preemptor).stream().anyMatch(root -> target.job().rootId() <= root);
    }

    private List<PreemptMethod> methods(Job job) {
        if (job.state() instanceof JobState.Exiting) {
            return List.of(PreemptMethod.DELETE);
        }
        double used = (double) job.activeRun().orElseThrow().secondsRun(context.now());
        double walltime = (double) Math.max(1, job.request().walltimeOrDefault());
        return policy.methods().methods(100 * (1 - used / walltime), job.spec().rerunnable()).stream()
                .map(method -> method == PreemptMethod.SUSPEND ? mildestMethod(job) : method)
                .toList();
    }

    /** A job on borrowed nodes is requeued and not suspended, because it would otherwise keep those nodes. */
    private static PreemptMethod mildestMethod(Job job) {
        return job.activeRun().orElseThrow().placement().lenders().isEmpty()
                ? PreemptMethod.SUSPEND
                : PreemptMethod.REQUEUE;
    }

    /** Returns the running jobs that a suspended job may preempt in order to resume, the newest first. */
    static List<PreemptionTarget> blockingResumeOf(
            PassContext context, PreemptionLevelResolver levels, Candidate candidate) {
        ClusterState state = context.state();
        ResourceClaims needed =
                candidate.requirements().resumeAssignment().orElseThrow().claims();
        Stream<Job> near = candidate.requirements().demand().fitsPools(TimeWindow.PRESENT)
                ? candidate.job().activeRun().orElseThrow().placement().parts().stream()
                        .map(Placement.Part::host)
                        .distinct()
                        .flatMap(host -> state.hostLoad(host).jobs().stream())
                        .distinct()
                        .map(id -> state.job(id).orElseThrow())
                : state.activeJobs().stream();
        return near.filter(job -> RunClaim.canReclaimFrom(state, candidate.job(), job)
                        && context.sched().serves(state.queueOf(job)))
                .filter(job -> context.timeline().trackedSpan(job.id()).claims().overlaps(needed)
                        && !levels.ofRunning(job).isAbove(candidate.level()))
                .sorted(OLDEST_FIRST.reversed())
                .map(job -> target(context, job, mildestMethod(job)))
                .toList();
    }

    private static PreemptionTarget target(PassContext context, Job job, PreemptMethod preemptMethod) {
        Run run = job.activeRun().orElseThrow();
        TimelineSpan after = preemptMethod != PreemptMethod.SUSPEND
                ? null
                : context.timeline()
                        .spanOf(job.withState(
                                new JobState.Running(run.suspended(
                                        context.now(), context.state().server().keptOnSuspend(run))),
                                context.now()));
        return new PreemptionTarget(job, preemptMethod, context.timeline().trackedSpan(job.id()), after, null, false);
    }

    /** A job that names no preempt_targets may preempt any. */
    private Predicate<Job> preemptTargetsFilter(Job preemptor) {
        if (!(preemptor.request().resources().get(BuiltInResources.PREEMPT_TARGETS) instanceof TextList list)) {
            return job -> true;
        }
        List<PreemptTarget> wanted = new ArrayList<>();
        for (String item : list.items()) {
            try {
                PreemptTarget.parse(item, context.state().catalog()).ifPresent(wanted::add);
            } catch (Refusal outdated) {
                // The target's resource was deleted or given another type after the job was submitted, so the target
                // matches no job.
            }
        }
        return job -> wanted.stream().anyMatch(target -> target.matches(job));
    }
}
