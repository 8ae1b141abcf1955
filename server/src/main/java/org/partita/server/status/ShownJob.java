package org.partita.server.status;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.partita.core.error.Limit;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobSpec;
import org.partita.core.job.JobState;
import org.partita.core.job.Location;
import org.partita.core.job.Outcome;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.job.Usage;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromSched;

/** A job, with all else that its attributes are worked out from. */
record ShownJob(
        Job job,
        ClusterState view,
        JobComments comments,
        Function<Job, Optional<FromMom.Sample>> samples,
        Optional<JobInput> input,
        Map<Long, TreeTotals> totals,
        long now) {
    Optional<FromMom.Sample> sample() {
        return samples.apply(job);
    }

    JobSpec spec() {
        return job.spec();
    }

    /** An output path with its host. */
    String located(String path) {
        return Location.parse(path).on(spec().owner().host()).text();
    }

    Optional<Outcome> outcome() {
        return job.outcome();
    }

    /** A parent whose script has failed has its status at once, since no child can change it. */
    Optional<Integer> exitStatus() {
        return job.state() instanceof JobState.Begun begun && !job.isArray()
                ? Optional.ofNullable(begun.own().exitStatus()).filter(status -> status != 0)
                : outcome().map(Outcome::exitStatus);
    }

    Optional<Placement> placement() {
        return job.lastRun().map(Run::placement);
    }

    Optional<FromSched.TopJob> estimate() {
        return comments.estimate(view, job.next());
    }

    Optional<Long> eligibleAt() {
        return job.state() instanceof JobState.Queued queued
                ? Optional.of(queued.eligibleAt())
                : job.lastRun().map(Run::eligibleAt);
    }

    Optional<JobArray> array() {
        return Optional.ofNullable(job.array());
    }

    String subjobsByState(JobArray array) {
        int exiting = view.kin().exitingIn(job.id());
        int active = view.kin().activeIn(job.id());
        int unfinished = job.copies() + view.kin().membersOf(job.id()).size();
        return "Queued:%s Running:%s Exiting:%s Expired:%s"
                .formatted(
                        unfinished - active,
                        active - exiting,
                        exiting,
                        array.submitted().size() - unfinished);
    }

    /** What it waits for, and what waits for it. */
    Optional<String> depend() {
        Dependencies own = view.dependents().unmet(job);
        if (own.equals(Dependencies.NONE) && !view.dependents().haveNamed(job.id())) {
            return Optional.empty();
        }
        List<Dependency> all = Stream.concat(
                        own.named().stream(), view.dependents().of(job.id()))
                .distinct()
                .limit(Limit.DEPENDENCIES.most())
                .toList();
        return Optional.of(new Dependencies(all, own.unnamed())
                        .text(id -> view.idOf(id) + "@" + view.server().name()))
                .filter(text -> !text.isEmpty());
    }

    Resources used() {
        return job.lastRun().isPresent()
                ? usageOf(job).asResources(job.request().resources().amount(BuiltIn.NCPUS))
                : Resources.NONE;
    }

    Resources treeUsed() {
        return job.isInTree() ? TreeTotals.of(view, job, this::usageOf, totals).resources() : Resources.NONE;
    }

    /** PBS's numbers, which some clients read. */
    int substate() {
        Outcome outcome = outcome().orElse(null);
        if (outcome == null) {
            return switch (job.letter()) {
                case 'Q' -> 10;
                case 'H' -> job.dependencies().areBlocking() ? 22 : 20;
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

    private Usage usageOf(Job any) {
        if (any.state() instanceof JobState.Begun begun) {
            return begun.own().usage();
        }
        // Only the mom knows how much of a wait has counted as walltime.
        Usage sampled = samples.apply(any).map(FromMom.Sample::usage).orElse(Usage.NONE);
        return any.activeRun()
                .map(run -> new Usage(
                        run.waits() == null
                                ? run.secondsRun(now)
                                : Math.max(run.secondsRun(now), sampled.wallSeconds()),
                        sampled.cpuMillis(),
                        sampled.memBytes(),
                        sampled.vmemBytes()))
                .or(() -> any.outcome().map(Outcome::usage))
                .orElse(Usage.NONE);
    }
}
