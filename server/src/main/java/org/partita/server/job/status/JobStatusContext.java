package org.partita.server.job.status;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Server;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Dependency;
import org.partita.core.job.FileLocation;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributeValues;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.OutputSpec;
import org.partita.core.job.Owner;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.Run;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;

/** A job, together with everything else that its attributes are computed from. */
record JobStatusContext(
        Job job,
        JobAttributeValues values,
        ClusterState view,
        JobComments comments,
        Function<Job, Optional<FromMom.UsageSample>> samples,
        Optional<JobInput> input,
        Map<Long, JobTreeTotals> totals,
        long now) {
    Optional<FromMom.UsageSample> sample() {
        return samples.apply(job);
    }

    Owner owner() {
        return job.spec().owner();
    }

    OutputSpec output() {
        return job.spec().output();
    }

    String serverName() {
        return view.server().name();
    }

    Stream<String> command() {
        return input.map(JobInput::command).orElse(List.of()).stream();
    }

    /** Qualifies an output path with its host. */
    String withHost(String path) {
        return FileLocation.parse(path).withDefaultHost(owner().host()).text();
    }

    Optional<JobOutcome> outcome() {
        return job.outcome();
    }

    /** A parent whose script has failed shows its exit status at once, because no child can change it. */
    Optional<Integer> exitStatus() {
        return job.state() instanceof JobState.AwaitingChildren awaitingChildren && !job.isArray()
                ? Optional.ofNullable(awaitingChildren.own().exitStatus()).filter(status -> status != 0)
                : outcome().map(JobOutcome::exitStatus);
    }

    Optional<Long> finishedAt() {
        return outcome().map(JobOutcome::finishedAt);
    }

    Optional<String> lenders() {
        return job.lastRun()
                .map(run -> String.join(",", run.placement().lenders()))
                .filter(text -> !text.isEmpty());
    }

    Optional<FromSched.TopJob> estimate() {
        return comments.estimate(view, job.nextToStart());
    }

    Optional<Long> eligibleAt() {
        return job.state() instanceof JobState.Queued queued
                ? Optional.of(queued.eligibleAt())
                : job.lastRun().map(Run::eligibleAt);
    }

    @Nullable
    DurationValue eligibleTime() {
        return showsEligibleTime() ? new DurationValue(view.eligibleTimeClocks().eligibleSeconds(job, now)) : null;
    }

    @Nullable
    Integer accrueType() {
        return showsEligibleTime() && outcome().isEmpty()
                ? view.eligibleTimeClocks().typeOf(job).number()
                : null;
    }

    private boolean showsEligibleTime() {
        return view.server().settings().get(Server.ELIGIBLE_TIME_ENABLE);
    }

    Optional<String> parentId() {
        return Optional.ofNullable(job.lineage()).map(position -> JobIds.format(position.parent(), serverName()));
    }

    Optional<Long> subjobId() {
        return job.isSubjob() ? Optional.of(job.id()) : Optional.empty();
    }

    Optional<JobArray> array() {
        return Optional.ofNullable(job.array());
    }

    String subjobsByState(JobArray array) {
        int exiting = view.childIndex().exitingCount(job.id());
        int active = view.childIndex().activeCount(job.id());
        int unfinished =
                job.instanceCount() + view.childIndex().childrenOf(job.id()).size();
        return "Queued:%s Running:%s Exiting:%s Expired:%s"
                .formatted(
                        unfinished - active,
                        active - exiting,
                        exiting,
                        array.submitted().size() - unfinished);
    }

    /** Returns the depend attribute, which lists both what the job waits for and what waits for it. */
    Optional<String> depend() {
        Dependencies own = view.dependents().unmet(job);
        if (own.equals(Dependencies.NONE) && !view.dependents().hasDependents(job.id())) {
            return Optional.empty();
        }
        List<Dependency> all = Stream.concat(
                        own.named().stream(), view.dependents().dependentsOf(job.id()))
                .distinct()
                .limit(InputLimit.DEPENDENCIES.max())
                .toList();
        return Optional.of(new Dependencies(all, own.unnamed()).text(id -> view.fullIdOf(id) + "@" + serverName()))
                .filter(text -> !text.isEmpty());
    }

    Resources used() {
        return job.lastRun().isPresent()
                ? usageOf(job).asResources(job.request().resources().amount(BuiltInResources.NCPUS))
                : Resources.NONE;
    }

    Resources treeUsed() {
        return job.isInTree()
                ? JobTreeTotals.of(view, job, this::usageOf, totals).resources()
                : Resources.NONE;
    }

    /** Returns PBS's substate number, which some clients read. */
    int substate() {
        JobOutcome outcome = outcome().orElse(null);
        if (outcome == null) {
            return switch (job.stateLetter()) {
                case 'Q' -> 10;
                case 'H' -> job.dependencies().isBlocking() ? 22 : 20;
                case 'B' -> 70;
                case 'W' -> 30;
                case 'R' -> 42;
                case 'S' -> 45;
                default -> 50;
            };
        }
        if (outcome.deletedBy() != null) {
            return 91;
        }
        return outcome.isSuccess() || outcome.isDropped() ? 92 : 93;
    }

    private ResourceUsage usageOf(Job any) {
        if (any.state() instanceof JobState.AwaitingChildren awaitingChildren) {
            return awaitingChildren.own().usage();
        }
        // Only the mom knows how much of a wait has counted as walltime.
        ResourceUsage sampled =
                samples.apply(any).map(FromMom.UsageSample::usage).orElse(ResourceUsage.NONE);
        return any.activeRun()
                .map(run -> new ResourceUsage(
                        run.waits() == null
                                ? run.secondsRun(now)
                                : Math.max(run.secondsRun(now), sampled.wallSeconds()),
                        sampled.cpuMillis(),
                        sampled.memBytes(),
                        sampled.vmemBytes()))
                .or(() -> any.outcome().map(JobOutcome::usage))
                .orElse(ResourceUsage.NONE);
    }
}
