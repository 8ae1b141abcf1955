package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Value;
import org.partita.core.wire.FromSched;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.PreemptionLevel;
import org.partita.sched.order.PreemptionLevelResolver;
import org.partita.sched.place.ResourceDemand;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.TimelineSpan;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * Makes room for a job by preempting jobs of lower preemption levels. Failed attempts are cached, so that like jobs do
 * not repeat the search.
 */
final class Preemptor implements StartStrategy {
    private record Attempt(
            ResourceDemand demand,
            TimeWindow window,
            PreemptionLevel level,
            Optional<Value> targets,
            OptionalLong tree) {}

    private final PassContext context;
    private final TentativePlan plan;
    private final PreemptionLevelResolver levels;
    private final Set<Attempt> failedAttempts = new HashSet<>();
    private final Set<Long> awaitingVictims = new HashSet<>();
    private final Set<Long> preemptedJobs = new HashSet<>();
    private final Consumer<Job> onSuspended;
    private @Nullable PreemptionTargets targets;

    /** The consumer is called for each victim that is suspended. */
    Preemptor(PassContext context, TentativePlan plan, PreemptionLevelResolver levels, Consumer<Job> onSuspended) {
        this.onSuspended = onSuspended;
        this.context = context;
        this.plan = plan;
        this.levels = levels;
    }

    /** If some of its victims have to end first, the job does not start, and {@link #isAwaitingVictims} becomes true. */
    @Override
    public Outcome tryToStart(Candidate candidate) {
        JobRequirements requirements = candidate.requirements();
        if (requirements.reservation().isPresent()
                || !levels.mayPreempt(candidate.level())
                || !plan.isWithinHours(requirements)) {
            return Outcome.NOT_STARTED;
        }
        Attempt attempt = new Attempt(
                requirements.demand(),
                plan.conflictWindow(requirements.duration()),
                candidate.level(),
                Optional.ofNullable(candidate.job().request().resources().get(BuiltInResources.PREEMPT_TARGETS)),
                PreemptionTargets.treeRootOf(candidate.job()));
        if (failedAttempts.contains(attempt)) {
            return Outcome.NOT_STARTED;
        }
        targets = targets == null ? new PreemptionTargets(context, levels, this::hasPreempted) : targets;
        Optional<List<PreemptionTarget>> victims = chooseVictims(candidate, targets);
        if (victims.isEmpty()) {
            failedAttempts.add(attempt);
        }
        return Outcome.startedIf(victims.isPresent() && preempt(candidate, victims.get()));
    }

    /** Starts a job as if its victims were gone at once, and returns whether enough victims were found. */
    boolean startImmediately(Candidate candidate) {
        Optional<List<PreemptionTarget>> victims = levels.mayPreempt(candidate.level())
                ? chooseVictims(candidate, new PreemptionTargets(context, levels, this::hasPreempted))
                : Optional.empty();
        victims.ifPresent(chosen -> plan.start(candidate, fitWithout(chosen, candidate), toVictims(chosen)));
        return victims.isPresent();
    }

    boolean isAwaitingVictims(Candidate candidate) {
        return awaitingVictims.contains(candidate.job().id());
    }

    /** Returns whether this pass has already chosen a job as a victim. */
    boolean hasPreempted(Job job) {
        return preemptedJobs.contains(job.id());
    }

    /**
     * Resumes a suspended job by preempting later jobs that have taken its resources, and returns whether it resumed.
     */
    boolean resumeByPreempting(Candidate candidate) {
        if (!context.policy().preemption().enabled() || context.now() < RunClaim.reclaimTime(candidate.job())) {
            return false;
        }
        List<PreemptionTarget> later = PreemptionTargets.blockingResumeOf(context, levels, candidate).stream()
                .filter(target -> !hasPreempted(target.job()))
                .toList();
        return chooseVictims(candidate.withLevel(PreemptionLevel.ABOVE_ALL), later)
                .filter(victims -> preempt(candidate, victims))
                .isPresent();
    }

    /**
     * Chooses victims by their first preemption method. A victim gets its next method only if suspensions free too
     * little.
     */
    private Optional<List<PreemptionTarget>> chooseVictims(Candidate candidate, PreemptionTargets among) {
        return chooseVictims(candidate, among.eligibleFor(candidate, false))
                .or(() -> among.canFreeMoreByEnding()
                        ? chooseVictims(candidate, among.eligibleFor(candidate, true))
                                .map(victims -> suspendWherePossible(candidate, victims))
                        : Optional.empty());
    }

    private List<PreemptionTarget> suspendWherePossible(Candidate candidate, List<PreemptionTarget> victims) {
        int savepoint = plan.savepoint();
        victims.forEach(target -> plan.replace(target.span(), target.spanAfter()));
        List<PreemptionTarget> mildest = new ArrayList<>();
        for (PreemptionTarget target : victims) {
            PreemptionTarget milder = target.job().isSuspended() ? null : target.suspendedAlternative();
            int before = plan.savepoint();
            if (milder != null) {
                plan.replace(null, milder.spanAfter());
            }
            if (milder != null
                    && plan.fit(candidate.requirements(), candidate.job()).isPresent()) {
                mildest.add(milder);
            } else {
                plan.rollBack(before);
                mildest.add(target);
            }
        }
        plan.rollBack(savepoint);
        return mildest;
    }

    /**
     * Jobs that are leaving anyway are counted first, so that the fewest others are preempted. Of the leaving jobs,
     * only those that are needed become victims.
     */
    private Optional<List<PreemptionTarget>> chooseVictims(Candidate candidate, List<PreemptionTarget> candidates) {
        List<PreemptionTarget> leaving =
                candidates.stream().filter(PreemptionTarget::isLeaving).toList();
        List<PreemptionTarget> staying =
                candidates.stream().filter(target -> !target.isLeaving()).toList();
        return candidates.isEmpty()
                ? Optional.empty()
                : fewestVictimsGiven(leaving, candidate, staying)
                        .flatMap(victims -> fewestVictimsGiven(victims, candidate, leaving)
                                .map(needed -> Stream.concat(victims.stream(), needed.stream())
                                        .toList()));
    }

    private Optional<List<PreemptionTarget>> fewestVictimsGiven(
            List<PreemptionTarget> gone, Candidate candidate, List<PreemptionTarget> candidates) {
        int savepoint = plan.savepoint();
        gone.forEach(target -> plan.replace(target.span(), target.spanAfter()));
        Optional<List<PreemptionTarget>> found = new VictimSelector(plan, levels, candidate, candidates).select();
        plan.rollBack(savepoint);
        return found;
    }

    private TentativePlan.Fit fitWithout(List<PreemptionTarget> victims, Candidate candidate) {
        victims.forEach(target -> plan.replace(target.span(), target.spanAfter()));
        return plan.fit(candidate.requirements(), candidate.job()).orElseThrow();
    }

    private static List<FromSched.Victim> toVictims(List<PreemptionTarget> victims) {
        return victims.stream().map(PreemptionTarget::victim).distinct().toList();
    }

    private boolean preempt(Candidate candidate, List<PreemptionTarget> victims) {
        List<FromSched.Victim> proposed = toVictims(victims);
        victims.forEach(target -> preemptedJobs.add(target.job().id()));
        int savepoint = plan.savepoint();
        TentativePlan.Fit fit = fitWithout(victims, candidate);
        if (victims.stream().noneMatch(PreemptionTarget::endsRun)) {
            plan.start(candidate, fit, proposed);
            victims.forEach(target -> onSuspended.accept(target.job()));
            return true;
        }
        plan.rollBack(savepoint);
        if (victims.stream().anyMatch(target -> target.endsRun() && !target.isLeaving())) {
            plan.propose(candidate, fit, proposed);
        }
        // The victims keep their resources for now, and the job is booked for the moment after.
        victims.stream()
                .filter(target -> !target.guest())
                .forEach(target -> plan.replace(
                        target.span(),
                        new TimelineSpan(
                                target.job().id(),
                                TimeWindow.fromNowUntil(context.now()),
                                true,
                                target.span().claims())));
        awaitingVictims.add(candidate.job().id());
        return false;
    }
}
